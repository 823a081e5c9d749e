// Back should undo what a person did, not what the page did. Streamlit adds an entry for every change of address.

/** One entry for each click or key, and none where only `fleeting` parameters change. @param {string[]} fleeting */
export function thinHistory(fleeting) {
  let mayPush = false;
  for (const kind of ["pointerdown", "keydown", "change", "drop"]) addEventListener(kind, () => (mayPush = true), true);
  /** @param {URL | Location} address */
  const lasting = (address) => {
    const parameters = new URLSearchParams(address.search);
    for (const name of fleeting) parameters.delete(name);
    parameters.sort();
    return `${address.pathname}?${parameters}`;
  };
  const push = history.pushState.bind(history);
  history.pushState = (state, title, url) => {
    if (!mayPush || lasting(new URL(url ?? "", location.href)) === lasting(location)) {
      return history.replaceState(state, title, url);
    }
    mayPush = false;
    return push(state, title, url);
  };
}
