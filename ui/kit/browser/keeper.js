// The visitor's work, kept in this browser. Python says what to keep; to this script a record is only text and bytes.

import { thinHistory } from "./history.js";
import { holdClicksAfterTyping, runEnded } from "./patience.js";

/**
 * @typedef {{name: string, stamp: number, text: string, files: Record<string, string>}} Entry
 * @typedef {{session: string, url: string, owner: string, lifeDays: number, isHeard: boolean, isWaiting: boolean,
 *   write: Entry[], drop: string[], want: Record<string, string>, fleeting: string[]}} Orders
 * @typedef {(message: object) => void} Say
 */

const DAY_MS = 86_400_000;

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }));

function openDatabase() {
  const request = indexedDB.open("splitscope", 1);
  request.onupgradeneeded = () => ["projects", "files"].forEach((name) => request.result.createObjectStore(name));
  return resultOf(request);
}

class Keeper {
  /** @param {Orders} orders */
  constructor(orders) {
    this.orders = orders;
    /** @type {Say} */ this.say = () => {};
    /** What has been done for this session, since every run repeats its orders. @type {Set<string>} */
    this.done = new Set();
    this.queue = Promise.resolve();
    /** @type {Promise<IDBDatabase> | undefined} */ this.database = undefined;
    /** How many projects are still being stored. */
    this.pending = 0;
    this.otherTabs = new BroadcastChannel("splitscope");
    this.watchConnection();
    this.watchOtherTabs();
    addEventListener("beforeunload", (event) => this.pending && event.preventDefault());
  }

  /** @param {Orders} orders @param {Say} say */
  update(orders, say) {
    if (orders.session !== this.orders.session) this.done.clear();
    Object.assign(this, { orders, say });
    this.queue = this.queue.then(() => this.obey(orders)).catch(() => this.giveUp(orders)).then(() => void (this.pending = 0));
  }

  /** @param {string} task */
  isNew(task) {
    return !this.done.has(task) && Boolean(this.done.add(task));
  }

  /** @template T @param {(projects: IDBObjectStore, files: IDBObjectStore) => T | Promise<T>} work */
  async inStore(work) {
    const transaction = (await (this.database ??= openDatabase())).transaction(["projects", "files"], "readwrite");
    const ended = new Promise((resolve, reject) => Object.assign(transaction, { oncomplete: resolve, onabort: reject }));
    const [result] = await Promise.all([work(transaction.objectStore("projects"), transaction.objectStore("files")), ended]);
    return result;
  }

  /** @param {Orders} orders */
  async obey(orders) {
    const drop = orders.drop.filter((name) => this.isNew(`drop ${name}`));
    const write = orders.write.filter(({ name, stamp }) => this.isNew(`write ${name} ${stamp}`));
    for (const { name } of write) this.done.delete(`drop ${name}`);
    this.pending = write.length;
    if (this.isNew("sweep") || drop.length || write.length) await this.change(orders, write, drop);
    if (!orders.isHeard) await this.tell(orders);
    else await this.handBack(orders);
    for (const { files } of write) for (const [name, key] of Object.entries(files)) await this.copy(name, `${orders.url}/${key}`);
    if (write.length) this.otherTabs.postMessage("changed");
  }

  /** Also drops what has lapsed, whoever's it is, and files that no project needs.
   * @param {Orders} orders @param {Entry[]} write @param {string[]} drop */
  change({ owner, lifeDays }, write, drop) {
    return this.inStore(async (projects, files) => {
      for (const name of drop) projects.delete(name);
      for (const { name, stamp, text, files: own } of write) {
        const isSuperseded = (await resultOf(projects.get(name)))?.stamp > stamp;
        if (!isSuperseded) projects.put({ name, owner, stamp, text, files: Object.keys(own), time: Date.now() }, name);
      }
      const needed = new Set();
      for (const project of await resultOf(projects.getAll())) {
        if (Date.now() - project.time > lifeDays * DAY_MS) projects.delete(project.name);
        else for (const name of project.files) needed.add(name);
      }
      for (const name of await resultOf(files.getAllKeys())) if (!needed.has(name)) files.delete(name);
    });
  }

  /** Saying that nothing is kept would cost every newcomer a run. @param {Orders} orders */
  async tell({ owner, isWaiting, write }) {
    const all = await this.inStore((projects) => resultOf(projects.getAll()));
    const kept = all.filter((one) => one.owner === owner && !write.some(({ name, stamp }) => name === one.name && stamp >= one.stamp));
    if (kept.length || isWaiting) this.say({ kept: kept.map(({ text }) => text) });
  }

  /** @param {string} name @param {string} url */
  async copy(name, url) {
    if (!(await this.inStore((_, files) => resultOf(files.count(name))))) {
      const reply = await fetch(url).catch(() => null);
      if (!reply?.ok) return;
      const content = await reply.blob();
      await this.inStore((_, files) => void files.put(content, name));
    }
    await fetch(url, { method: "PUT" }).catch(() => null);
  }

  /** @param {Orders} orders */
  async handBack(orders) {
    if (orders !== this.orders || !Object.keys(orders.want).length) return;
    /** @type {Record<string, string>} */ const lost = {};
    for (const [name, key] of Object.entries(orders.want)) {
      const body = await this.inStore((_, files) => resultOf(files.get(name)));
      const reply = body && (await fetch(`${orders.url}/${key}`, { method: "POST", body }));
      if (!reply?.ok) lost[key] = reply ? await reply.text() : "";
    }
    this.say({ lost });
  }

  /** @param {Orders} orders */
  giveUp({ want, write, isWaiting }) {
    if (!isWaiting && !(write.length && this.isNew("give up"))) return;
    const lost = Object.fromEntries(Object.values(want).map((key) => [key, ""]));
    if (!this.orders.isHeard || Object.keys(lost).length || write.length) this.say({ kept: [], lost, cannotStore: write.length > 0 });
  }

  /** What another tab has changed is told once this one is in view. */
  watchOtherTabs() {
    let isBehind = false;
    const catchUp = () => {
      if (!isBehind || document.hidden) return;
      isBehind = false;
      this.queue = this.queue.then(() => this.tell(this.orders)).catch(() => {});
    };
    this.otherTabs.onmessage = () => {
      isBehind = true;
      catchUp();
    };
    document.addEventListener("visibilitychange", catchUp);
  }

  /** After a restart or a long absence the page reconnects to no session, and would ignore the next click. */
  watchConnection() {
    const check = async () => {
      if (!document.querySelector("[data-test-connection-state=CONNECTED]")) return;
      const reply = await fetch(this.orders.url).catch(() => null);
      if (reply && !reply.ok) location.reload();
    };
    new MutationObserver(check).observe(document.body, { subtree: true, attributeFilter: ["data-test-connection-state"] });
  }
}

/** @param {{data: Orders, setTriggerValue: (name: string, value: object) => void}} component */
export default function ({ data, setTriggerValue }) {
  const page = /** @type {Window & {keeper?: Keeper}} */ (window);
  if (!page.keeper) {
    page.keeper = new Keeper(data);
    thinHistory(data.fleeting);
    holdClicksAfterTyping();
  }
  // A message starts a run, and must not cut short one that the visitor started.
  page.keeper.update(data, (message) => runEnded(0).then(() => setTriggerValue("said", message)));
}
