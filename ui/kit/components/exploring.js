// Streamlit as a host of the explorer.

import { Explorer } from "../../../criteria/explorer/js/explorer.js";

const PATIENCE_MS = 1500, MARGIN = 10;

/** `serial` is that of the last request that the scene answers. @typedef {{scene: Scene, id: string, serial: number, refusal: string}} Answer */

class Host {
  /** @param {HTMLElement} parent @param {Answer} first */
  constructor(parent, first) {
    /** @type {(name: string, value: unknown) => void} */
    this.report = () => {};
    this.serial = first.serial;
    this.shown = first.id;
    this.timer = 0;
    this.room = parent.appendChild(document.createElement("div"));
    this.room.className = "ss-explorer";
    this.fit();
    this.explorer = new Explorer(this.room, first.scene, (request) => this.ask(request));
    const page = this.room.closest("[data-testid=stMainBlockContainer]");
    if (page) new ResizeObserver(() => requestAnimationFrame(() => this.fit())).observe(page);
  }

  /** The explorer takes the height that whatever stands above it leaves. */
  fit() {
    const top = this.room.getBoundingClientRect().top + (this.room.closest("[data-testid=stMain]")?.scrollTop ?? 0);
    this.room.style.setProperty("--sx-height", `calc(100dvh - ${Math.round(top) + MARGIN}px)`);
  }

  /** @param {Request_} request */
  ask(request) {
    this.shown = "";
    this.report("pick", { ...request, serial: ++this.serial });
  }

  /** An answer to an earlier request would pull the cursor back, so it waits in case the latest is never answered. @param {Answer} answer */
  receive({ scene, id, serial, refusal }) {
    const show = () => {
      if (id !== this.shown || refusal) this.explorer.show(scene, refusal);
      Object.assign(this, { shown: id, serial });
    };
    clearTimeout(this.timer);
    if (serial < this.serial) this.timer = setTimeout(show, PATIENCE_MS);
    else show();
  }
}

/** @param {{parentElement: HTMLElement & {host?: Host}, data: Uint8Array, setTriggerValue: Host["report"]}} component */
export default function ({ parentElement, data, setTriggerValue }) {
  const answer = JSON.parse(new TextDecoder().decode(data));
  parentElement.host ??= new Host(parentElement, answer);
  parentElement.host.report = setTriggerValue;
  parentElement.host.receive(answer);
}
