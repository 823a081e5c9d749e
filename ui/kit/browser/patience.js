// Typed text reaches the server when its field is left, and a button acts on the page as it was last drawn.
// So a click that follows typing is held back until the page has been drawn again with that text.

const FIELDS = ":is([data-testid=stTextInput], [data-testid=stNumberInput], [data-testid=stTextArea]) *, .gdg-input";
const BUTTONS = ":is([data-testid=stButton], [data-testid=stDownloadButton]) button, [role=tab], [data-testid=stTopNavLink]";
const LONGEST_WAIT_FOR_A_RUN = 700;

/** Resolves when no run is under way, after waiting up to `patience` ms for one to begin.
 * @param {number} patience @returns {Promise<void>} */
export function runEnded(patience) {
  const deadline = performance.now() + patience;
  let hasBegun = false;
  return new Promise((resolve) => {
    const look = () => {
      const isIdle = document.querySelector("[data-test-script-state=notRunning]");
      hasBegun ||= !isIdle;
      if (isIdle && (hasBegun || performance.now() >= deadline)) setTimeout(resolve, 30);
      else setTimeout(look, 4);
    };
    look();
  });
}

export function holdClicksAfterTyping() {
  /** @type {Element | null} */ let typedIn = null;
  /** @type {Promise<void> | null} */ let landing = null;
  const leave = () => {
    typedIn = null;
    landing = runEnded(LONGEST_WAIT_FOR_A_RUN).then(() => void (landing = null));
  };
  addEventListener("input", ({ target }) => {
    if (target instanceof Element && target.matches(FIELDS) && !target.closest("[data-testid=stForm]")) typedIn = target;
  }, true);
  // A tab opens as soon as it is pressed, which would remove the field with its text.
  /** @param {Event} event */
  const holdTab = (event) => {
    if (!(typedIn || landing) || !(event.target instanceof Element && event.target.closest("[role=tab]"))) return;
    event.preventDefault();
    event.stopPropagation();
    const field = /** @type {HTMLElement | null} */ (typedIn);
    if (field?.matches(".gdg-input")) field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
    else field?.blur();
  };
  addEventListener("pointerdown", holdTab, true);
  addEventListener("pointerdown", ({ target }) => typedIn && target !== typedIn && leave(), true);
  addEventListener("keydown", ({ key }) => typedIn && (key === "Tab" || key === "Enter") && leave(), true);
  addEventListener("click", (event) => {
    const button = event.target instanceof Element && event.target.closest(BUTTONS);
    if (!landing || !button) return;
    event.preventDefault();
    event.stopPropagation();
    landing.then(() => {
      const twins = [...document.querySelectorAll(BUTTONS)].filter((one) => one.textContent === button.textContent);
      /** @type {HTMLElement | undefined} */ (button.isConnected ? button : twins[0])?.click();
    });
  }, true);
}
