// The explorer: four linked panels. A host gives it scenes and answers its requests; it works nothing out itself.

import { CurvesPanel } from "./curves.js";
import { button, fill, html, keepingFocus } from "./dom.js";
import { GainsPanel } from "./gains.js";
import { refuse } from "./panel.js";
import { RowsPanel } from "./rows.js";
import { TreePanel } from "./tree.js";

const LONG_VERDICT = 100;

/** @param {keyof HTMLElementTagNameMap} tag @param {string} kind @param {Html} content */
const fromPython = (tag, kind, content) => Object.assign(html(tag, { class: kind }), { innerHTML: content });

export class Explorer {
  /** @param {Element} parent @param {Scene} scene @param {(request: Request_) => void} ask @param {Wiring["expect"]} expect */
  constructor(parent, scene, ask, expect = () => {}) {
    this.scene = scene;
    this.ask = ask;
    /** A scene that came while a control was held. @type {[Scene, string] | null} */
    this.waiting = null;
    this.isHeld = this.isTried = false;
    this.index = 0;
    /** @type {Wiring} */
    const wiring = {
      send: (request, foot) => this.send(request, foot),
      expect,
      preview: (index) => this.paint(index, true),
      hold: (isHeld) => this.hold(isHeld),
    };
    this.tree = new TreePanel(scene, wiring);
    this.gains = new GainsPanel(scene, wiring);
    this.rows = new RowsPanel(scene, wiring);
    this.curves = new CurvesPanel(scene, wiring);
    this.panels = [this.tree, this.gains, this.rows, this.curves];
    /** @type {HTMLElement} */
    this.asker = this.rows.foot;
    this.head = html("div", { class: "sx-head" });
    this.element = parent.appendChild(html("div", { class: "sx" }, this.head, ...this.panels.map((panel) => panel.element)));
    this.show(scene);
    this.watchSize();
    addEventListener("pointerdown", ({ target }) => {
      for (const open of this.element.querySelectorAll("details[open]")) if (!(target instanceof Node && open.contains(target))) open.removeAttribute("open");
    });
  }

  watchSize() {
    const sizes = () => this.panels.map(({ body }) => `${body.offsetWidth}×${body.offsetHeight}`).join();
    const observer = new ResizeObserver(() => {
      if (this.sizes !== sizes() && this.element.offsetWidth) this.arrange(false);
    });
    this.measure = () => (this.sizes = sizes());
    this.measure();
    for (const { body } of this.panels) observer.observe(body);
  }

  /** `refusal` answers the last request. @param {Scene} scene @param {string} refusal */
  show(scene, refusal = "") {
    this.waiting = this.isHeld ? [scene, refusal] : null;
    if (this.isHeld) return;
    Object.assign(this, { scene, index: scene.cut?.at ?? 0, isTried: scene.trying });
    this.element.removeAttribute("aria-busy");
    this.element.classList.toggle("sx-uncut", !scene.cut);
    keepingFocus(this.head, () => this.showHead(scene));
    for (const panel of this.panels) panel.show(scene, Boolean(refusal));
    this.arrange(true);
    this.gains.reveal();
    if (refusal) refuse(this.asker, refusal);
  }

  /** @param {Scene} scene */
  showHead({ words, table, where, lead, reasons, links = [] }) {
    const place = fromPython("span", "sx-soft sx-where", where);
    if (table) place.prepend(`${table} · `);
    const why = html("details", { class: "sx-pop sx-why" }, html("summary", { "data-key": "why" }, words.why), html("div", {}, ...reasons.map((reason) => fromPython("p", "", reason))));
    const verdict = fromPython("p", "ss-lead", lead);
    verdict.classList.toggle("sx-long", verdict.textContent.length > LONG_VERDICT);
    const buttons = links.map(({ label, request }, i) => button({ class: "sx-link", "data-key": `link${i}` }, () => this.ask(request), label));
    fill(this.head,
      html("header", { class: "ss-heading" }, html("h1", {}, words.title), place, ...buttons),
      html("div", { class: "sx-verdict" }, verdict, reasons.length > 0 && why));
  }

  /** @param {boolean} glides */
  arrange(glides) {
    const trial = this.scene.cut?.trials[this.index];
    // The sentences go in first, since the pictures get the room that they leave.
    this.rows.paint(this.index, this.isTried);
    this.curves.paint(trial);
    this.tree.trial = (this.isTried && trial) || null;
    this.rows.arrange();
    this.curves.arrange();
    this.tree.arrange(glides);
    this.paint(this.index, this.isTried);
    this.measure?.();
  }

  /** One trial, in all four panels. @param {number} index @param {boolean} isTried */
  paint(index, isTried) {
    const trial = this.scene.cut?.trials[index];
    Object.assign(this, { index, isTried });
    this.element.querySelector(".sx-refusal")?.remove();
    this.rows.paint(index, isTried);
    this.curves.paint(trial);
    this.gains.paint((isTried && trial) || null);
    this.tree.paint((isTried && trial) || null);
  }

  /** @param {Request_} request @param {HTMLElement} foot */
  send(request, foot) {
    Object.assign(this, { asker: foot, waiting: null });
    this.element.setAttribute("aria-busy", "true");
    this.ask(request);
  }

  /** @param {boolean} isHeld */
  hold(isHeld) {
    this.isHeld = isHeld;
    // After the click that may follow a release, which needs its control still to be there.
    if (!isHeld) setTimeout(() => this.waiting && this.show(...this.waiting));
  }
}
