// Making elements. Text always goes in as text.

/** @template {Element} E @param {E} element @param {Attributes} attributes @returns {E} */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined || value === false) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  return element;
}

/** @template {Element} E @param {E} element @param {Child[]} children @returns {E} */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
  return element;
}

/** @template {keyof HTMLElementTagNameMap} T @param {T} tag @param {Attributes} attributes @param {Child[]} children */
export function html(tag, attributes = {}, ...children) {
  return fill(set(document.createElement(tag), attributes), ...children);
}

/** @template {keyof SVGElementTagNameMap} T @param {T} tag @param {Attributes} attributes @param {Child[]} children */
export function svg(tag, attributes = {}, ...children) {
  return fill(set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), ...children);
}

/** @param {Attributes} attributes @param {() => void} onClick @param {Child[]} children */
export function button(attributes, onClick, ...children) {
  const made = html("button", { type: "button", ...attributes }, ...children);
  made.onclick = onClick;
  return made;
}

/** For a button that shows only a sign. @param {string} name */
export const named = (name) => ({ "aria-label": name, title: name });

/** @param {Element} element @param {string} text */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

/** How much larger than usual the type is. Every length in a picture follows it. @param {Element} element */
export const unitOf = (element) => parseFloat(getComputedStyle(element).fontSize) / 14;

/** @param {number[][]} points */
export const through = (points) => points.map(([x, y], i) => `${i ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}`).join("");

/** A bar of class shares. @param {number[]} mix @param {Scene} scene */
export function mixBar(mix, scene) {
  const parts = mix.map((share, k) => share > 0 && html("i", { style: `width:${100 * share}%;background:${scene.legend[k].colour}` }));
  return html("span", { class: "sx-mix" }, ...parts);
}

/** A criterion's name after its mark. @param {Look} look */
export const criterionName = (look) => [html("i", { class: "sx-mark", style: `color:${look.colour}`, "aria-hidden": "true" }, look.mark), look.label];

// Each class has a shape as well as a colour.
const SHAPES = [
  "M-1 0A1 1 0 1 0 1 0A1 1 0 1 0-1 0",
  "M-.88-.88H.88V.88H-.88Z",
  "M0-1.15L1.15 0 0 1.15-1.15 0Z",
  "M0-1.05L1.1.9H-1.1Z",
  "M-.4-1H.4V-.4H1V.4H.4V1H-.4V.4H-1V-.4H-.4Z",
  "M0 1.05L1.1-.9H-1.1Z",
];

/** One row. @param {number} strand @param {Scene} scene @param {Attributes} attributes */
export const dot = (strand, scene, attributes = {}) => svg("path", { d: SHAPES[strand % SHAPES.length], fill: scene.legend[strand].colour, ...attributes });

/** The same, to stand in a line of text. @param {number} strand @param {Scene} scene */
export const dotIcon = (strand, scene) => svg("svg", { class: "sx-dot-icon", viewBox: "-1.2 -1.2 2.4 2.4", "aria-hidden": "true" }, dot(strand, scene));

/** Rebuild part of the page, and leave the keyboard on the control with the same `data-key`. @param {HTMLElement} part @param {() => void} rebuild */
export function keepingFocus(part, rebuild) {
  const key = part.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  rebuild();
  const same = key && part.querySelector(`[data-key="${key}"]`);
  if (same instanceof HTMLElement) same.focus({ preventScroll: true });
}
