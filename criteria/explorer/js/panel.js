// What the four panels share: a heading with tools, a body, and one line below for a sentence or a refusal.

import { html } from "./dom.js";
import { saveMenu } from "./saving.js";

const DWELL_MS = 70;

export class Panel {
  /** @param {string} name @param {Scene} scene @param {Wiring} wiring */
  constructor(name, scene, wiring) {
    this.scene = scene;
    this.wiring = wiring;
    this.title = html("h2", {}, scene.words[name]);
    this.tools = html("div", { class: "sx-tools" });
    this.body = html("div", { class: "sx-body" });
    this.foot = html("div", { class: "sx-foot" });
    const head = html("header", {}, this.title, this.tools, saveMenu(() => this.element, name, scene.words.save));
    /** @type {HTMLElement} */
    this.element = html("section", { class: `sx-panel sx-${name}`, "aria-label": scene.words[name] }, head, this.body, this.foot);
  }

  /** @param {Request_} request */
  send(request) {
    this.wiring.send(request, this.foot);
  }

  /** Announce a control's request once the pointer has rested on it. @template {HTMLElement} E @param {E} control @param {Request_ | null} request @returns {E} */
  expecting(control, request) {
    let timer = 0;
    control.onpointerenter = () => (timer = setTimeout(() => request && control.isConnected && this.wiring.expect(request), DWELL_MS));
    control.onpointerleave = () => clearTimeout(timer);
    return control;
  }
}

/** @param {HTMLElement} foot @param {string} message */
export function refuse(foot, message) {
  foot.querySelector(".sx-refusal")?.remove();
  foot.append(html("p", { class: "sx-refusal", role: "alert" }, message));
}
