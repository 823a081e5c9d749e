// HTML from Python, with clicks reported back. Python has escaped every name in it.

async function copyAddress(button) {
  // The clipboard interface exists only on secure origins, and a team's own host is often plain HTTP.
  try {
    await navigator.clipboard.writeText(location.href);
  } catch {
    prompt("Copy this link:", location.href);
    return;
  }
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy link"), 1500);
}

export default function ({ parentElement, data, setTriggerValue }) {
  const root = (parentElement.own ??= parentElement.appendChild(document.createElement("div")));
  root.className = "ss-own";
  if (root.shown !== data.html) {
    const focused = root.contains(document.activeElement) && document.activeElement.dataset.pick;
    const { scrollTop = 0, scrollLeft = 0 } = root.querySelector(".ss-scroll") ?? {};
    root.innerHTML = root.shown = data.html;
    root.querySelector(".ss-scroll")?.scrollTo(scrollLeft, scrollTop);
    if (focused) root.querySelector(`[data-pick="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  }
  root.onclick = ({ target }) => {
    if (target.matches("[data-copy]")) return copyAddress(target);
    const picked = target.closest("[data-pick]") ?? target.closest("tr")?.querySelector("[data-pick]");
    if (picked) setTriggerValue("pick", picked.dataset.pick);
  };
}
