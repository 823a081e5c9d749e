// HTML from Python, with clicks reported back. Python has escaped every name in it.

// A button's own text if it has one, and otherwise the page's address.
async function copy(button) {
  const text = button.dataset.copy || location.href, label = (button.dataset.label ??= button.textContent);
  // The clipboard interface exists only on secure origins, and a team's own host is often plain HTTP.
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    const field = button.parentElement.appendChild(Object.assign(document.createElement("textarea"), { value: text }));
    field.select();
    if (!document.execCommand("copy")) return;
    field.remove();
  }
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = label), 1500);
}

// In a long table, the pressed row is brought to the middle if it is out of sight.
function reveal(list) {
  const row = list?.querySelector('[aria-pressed="true"]')?.getBoundingClientRect(), room = list?.getBoundingClientRect();
  if (row && (row.top < room.top + row.height || row.bottom > room.bottom)) list.scrollBy(0, row.top - room.top - room.height / 2);
}

export default function ({ parentElement, data, setTriggerValue }) {
  const root = (parentElement.own ??= parentElement.appendChild(document.createElement("div")));
  root.className = "ss-own";
  if (root.shown !== data.html) {
    const focused = root.contains(document.activeElement) && document.activeElement.dataset.pick;
    const { scrollTop = 0, scrollLeft = 0 } = root.querySelector(".ss-scroll") ?? {};
    root.innerHTML = root.shown = data.html;
    root.querySelector(".ss-scroll")?.scrollTo(scrollLeft, scrollTop);
    reveal(root.querySelector(".ss-thresholds"));
    if (focused) root.querySelector(`[data-pick="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  }
  root.onclick = ({ target, detail }) => {
    // The first click of two can put another line's button under the pointer.
    if (detail > 1 && target.matches(".ss-kept button, .ss-remarks button")) return;
    if (target.matches("[data-copy]")) return copy(target);
    const picked = target.closest("[data-pick]") ?? target.closest("tr")?.querySelector("[data-pick]");
    if (picked) setTriggerValue("pick", picked.dataset.pick);
  };
}
