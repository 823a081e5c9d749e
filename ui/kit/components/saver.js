// Offers the figure just above this component as an SVG or PNG file.

import { saveMenu } from "../../../criteria/explorer/js/saving.js";

/** @param {{parentElement: HTMLElement, data: {selector: string, name: string, label: string}}} component */
export default function ({ parentElement, data }) {
  const find = () => parentElement.closest("[data-testid=stElementContainer]")?.previousElementSibling?.querySelector(data.selector);
  const place = Object.assign(document.createElement("div"), { className: "ss-saver" });
  parentElement.querySelector(".ss-saver")?.remove();
  parentElement.appendChild(place).append(saveMenu(find, data.name, data.label));
}
