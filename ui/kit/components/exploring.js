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
    this.room = parent.appendChild(document.createElement("div"));
    this.room.className = "ss-explorer";
    this.fit();
    this.explorer = new Explorer(this.room, scene, (request) => this.ask(request));
    const page = this.room.closest("[data-testid=stMainBlockContainer]");
    if (page) new ResizeObserver(() => requestAnimationFrame(() => this.fit())).observe(page);
  }

  /** The explorer takes the height that whatever stands above it leaves. */
  fit() {
    const top = this.room.getBoundingClientRect().top + (this.room.closest("[data-testid=stMain]")?.scrollTop ?? 0);
    this.room.style.setProperty("--sx-height", `calc(100dvh - ${Math.round(top) + MARGIN}px)`);
  }

  /** @param {Request_} request */
  async ask(request) {
    const serial = ++this.serial, { early } = this.about;
    this.unanswered.push({ ...request, serial });
    this.shown = "";
    // The route starts from the page's last view, so it cannot foresee what follows a request that is still open.
    if (early && this.unanswered.length === 1) {
      await Promise.race([this.foresee(early, request, serial), new Promise((go) => setTimeout(go, HEAD_START_MS))]);
    }
    if (serial === this.serial) this.trigger("pick", this.unanswered.slice());
  }

  /** @param {string} address @param {Request_} request @param {number} serial */
  async foresee(address, request, serial) {
    const reply = await fetch(address, { method: "POST", body: JSON.stringify(request) }).catch(() => null);
    const scene = reply?.status === 200 && (await reply.json().catch(() => null));
    if (!scene || serial !== this.serial || !this.unanswered.length) return;
    this.show(scene, "");
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  }

  /** @param {Numbered} scene @param {string} refusal */
  show(scene, refusal) {
    if (scene.id !== this.shown || refusal) this.explorer.show(scene, refusal);
    this.shown = scene.id;
  }

  /** An answer to an earlier request would pull the cursor back. So it is not shown, and if no other follows, the page is asked again.
   * @param {About} about @param {Numbered} scene */
  receive(about, scene) {
    this.about = about;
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
