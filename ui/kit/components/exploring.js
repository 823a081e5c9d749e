// Streamlit as a host of the explorer. A request goes first to a route of ours, whose scene is painted at once, and
// then to the page, which makes the change.

import { Explorer } from "../../../criteria/explorer/js/explorer.js";

const HEAD_START_MS = 400, PATIENCE_MS = 3000, MARGIN = 10;

/** `serial` is that of the last request answered. @typedef {{serial: number, refusal: string, early: string | null}} About */
/** @typedef {Scene & {id: string}} Numbered */

class Host {
  /** @param {HTMLElement} parent @param {About} about @param {Numbered} scene */
  constructor(parent, about, scene) {
    /** @type {(name: string, value: unknown) => void} */
    this.trigger = () => {};
    /** @type {(Request_ & {serial: number})[]} */
    this.unanswered = [];
    this.about = about;
    this.serial = about.serial;
    this.shown = scene.id;
    this.timer = 0;
    /** @type {{body: string, scene: Promise<Numbered | null>, isDone: boolean} | null} */
    this.foreseen = null;
    this.room = parent.appendChild(document.createElement("div"));
    this.room.className = "ss-explorer";
    this.fit();
    this.explorer = new Explorer(this.room, scene, (request) => void this.ask(request), (request) => this.expect(request));
    // The sidebar's choice of criterion reaches the page by itself, so it only needs painting early.
    addEventListener("click", ({ target }) => this.room.isConnected && target instanceof Element && this.notice(target), true);
    const page = this.room.closest("[data-testid=stMainBlockContainer]");
    if (page) new ResizeObserver(() => requestAnimationFrame(() => this.fit())).observe(page);
  }

  /** The explorer takes the height that whatever stands above it leaves. */
  fit() {
    const top = this.room.getBoundingClientRect().top + (this.room.closest("[data-testid=stMain]")?.scrollTop ?? 0);
    this.room.style.setProperty("--sx-height", `calc(100dvh - ${Math.round(top) + MARGIN}px)`);
  }

  /** The route starts from the page's last view, so it cannot foresee what follows a request that is still open.
   * @param {Request_} request @returns {Promise<Numbered | null>} */
  foresee(request) {
    const body = JSON.stringify(request), { early } = this.about;
    if (!early || this.unanswered.length) return Promise.resolve(null);
    if (this.foreseen?.body === body) return this.foreseen.scene;
    const scene = fetch(early, { method: "POST", body }).then((reply) => (reply.status === 200 ? reply.json() : null)).catch(() => null);
    const foreseen = { body, scene, isDone: false };
    this.foreseen = foreseen;
    void scene.then(() => (foreseen.isDone = true));
    return scene;
  }

  /** One at a time, since on a large table each is real work. @param {Request_} request */
  expect(request) {
    if (this.foreseen?.isDone !== false) void this.foresee(request);
  }

  /** @param {Promise<Numbered | null>} coming */
  async showEarly(coming) {
    const { serial, about } = this, scene = await coming;
    if (!scene || serial !== this.serial || about !== this.about) return;
    this.show(scene, "");
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  }

  /** @param {Element} control */
  notice(control) {
    const choices = [...(control.closest(".st-key-criterion")?.querySelectorAll("input") ?? [])];
    const chosen = this.explorer.scene.criteria[choices.findIndex((choice) => choice.closest("label")?.contains(control))];
    if (chosen) void this.showEarly(this.foresee({ do: "criterion", key: chosen.key }));
  }

  /** @param {Request_} request */
  async ask(request) {
    const coming = this.foresee(request), serial = ++this.serial;
    this.unanswered.push({ ...request, serial });
    this.shown = "";
    // The page's run would compete with the early scene, for the server and for the browser.
    await Promise.race([this.showEarly(coming), new Promise((go) => setTimeout(go, HEAD_START_MS))]);
    if (serial === this.serial) this.trigger("pick", this.unanswered.slice());
  }

  /** @param {Numbered} scene @param {string} refusal */
  show(scene, refusal) {
    if (scene.id !== this.shown || refusal) this.explorer.show(scene, refusal);
    this.shown = scene.id;
  }

  /** An answer to an earlier request would pull the cursor back. So it is not shown, and if no other follows, the page is asked again.
   * @param {About} about @param {Numbered} scene */
  receive(about, scene) {
    Object.assign(this, { about, foreseen: null });
    this.unanswered = this.unanswered.filter(({ serial }) => serial > about.serial);
    clearTimeout(this.timer);
    if (!this.unanswered.length) return this.show(scene, about.refusal);
    const { serial } = this;
    this.timer = setTimeout(() => serial === this.serial && this.trigger("pick", this.unanswered.slice()), PATIENCE_MS);
  }
}

/** @param {{parentElement: HTMLElement & {host?: Host}, data: Uint8Array, setTriggerValue: Host["trigger"]}} component */
export default function ({ parentElement, data, setTriggerValue }) {
  const [about, scene] = JSON.parse(new TextDecoder().decode(data));
  parentElement.host ??= new Host(parentElement, about, scene);
  parentElement.host.trigger = setTriggerValue;
  parentElement.host.receive(about, scene);
}
