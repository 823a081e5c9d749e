// Pan, zoom and keyboard access for a tree that Graphviz has laid out. A node's id is its path: "n_0_1",
// where a step such as "x40" skips far down.

const LEGIBLE = 0.78, BARELY_LEGIBLE = 0.6;
const parentOf = (id) => id.replace(/_x?\d+$/, "");

class Viewer {
  constructor(parent) {
    this.root = parent.appendChild(document.createElement("div"));
    this.root.className = "ss-own ss-viewer";
    this.root.innerHTML = `
      <div class="ss-pane ss-tree" tabindex="0" role="application"
        aria-label="Decision tree. Arrow keys move between nodes, plus and minus zoom, and 0 fits."></div>
      <div class="ss-tools">
        <button class="ss-button" aria-label="Zoom out">−</button>
        <button class="ss-button" aria-label="Zoom in">+</button>
        <button class="ss-button">Fit</button>
      </div>
      <div class="ss-spoken" aria-live="polite"></div>`;
    this.pane = this.root.firstElementChild;
    this.view = { x: 0, y: 0, scale: 1 };
    this.pointers = new Map();
    const [out, closer, fit] = this.root.querySelectorAll("button");
    out.onclick = () => this.zoom(1 / 1.3);
    closer.onclick = () => this.zoom(1.3);
    fit.onclick = () => this.fit(0);
    this.pane.onpointerdown = (event) => this.press(event);
    this.pane.onpointermove = (event) => this.drag(event);
    this.pane.onpointerup = this.pane.onpointercancel = (event) => this.release(event);
    this.pane.onkeydown = (event) => this.key(event);
    this.pane.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    new ResizeObserver(() => this.resized()).observe(this.root);
  }

  update(data, report) {
    if (data.steady !== this.steady) this.source = null;
    Object.assign(this, { report, tallest: data.height, steady: data.steady });
    if (data.table !== this.table) Object.assign(this, { table: data.table, moved: false });
    if (data.svg !== this.source) {
      const anchor = this.moved && [data.selected, "n"].find((id) => this.node(id));
      const before = anchor && this.middle(anchor);
      this.pane.innerHTML = this.source = data.svg;
      this.svg = this.pane.querySelector("svg");
      const { width, height } = this.svg.viewBox.baseVal;
      Object.assign(this.svg.style, { width: `${width}px`, height: `${height}px` });
      this.svg.setAttribute("aria-hidden", "true");
      for (const link of this.svg.querySelectorAll("a")) link.setAttribute("tabindex", "-1");
      this.size = { width, height };
      this.selected = data.selected;
      if (before && this.node(anchor)) {
        // The node that the visitor was looking at stays where it was.
        this.place({});
        const after = this.middle(anchor);
        this.place({ x: this.view.x + before.x - after.x, y: this.view.y + before.y - after.y });
      } else this.fit(LEGIBLE);
    }
    this.select(data.selected, data.lit);
  }

  node(id) {
    return id ? this.pane.querySelector(`[id="${id}"]`) : null;
  }

  middle(id) {
    const box = this.node(id).getBoundingClientRect(), pane = this.pane.getBoundingClientRect();
    return { x: box.x + box.width / 2 - pane.x, y: box.y + box.height / 2 - pane.y };
  }

  place(view) {
    const { x, y, scale } = Object.assign(this.view, view);
    this.svg.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
    // Until the visitor zooms, a finger moving up or down scrolls the page.
    this.pane.style.touchAction = this.moved ? "none" : "pan-y";
  }

  fit(smallest) {
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
    const { width, height } = this.size, room = (this.room = this.root.clientWidth), tallest = this.tallest * rem;
    // Seeing the whole tree is worth a smaller type, up to a point, and a taller pane.
    const least = smallest && room / width >= BARELY_LEGIBLE ? Math.min(smallest, room / width) : smallest;
    const scale = Math.max(Math.min(room / width, tallest / height, 1.2 * rem), least);
    const tall = this.steady ? tallest : Math.min(Math.max(height * scale, 150), 1.6 * tallest);
    this.pane.style.height = `${tall}px`;
    this.moved = smallest === 0 && scale < LEGIBLE;
    this.place({ scale, x: (room - width * scale) / 2, y: this.steady ? 0 : Math.max((tall - height * scale) / 2, 0) });
    this.reveal(this.selected || "n");
  }

  resized() {
    if (this.svg && !this.moved && this.root.clientWidth !== this.room) this.fit(LEGIBLE);
  }

  reveal(id) {
    if (!this.node(id)) return;
    const box = this.node(id).getBoundingClientRect(), pane = this.pane.getBoundingClientRect();
    const shift = (low, high, least, most) => (low < least ? least - low + 60 : high > most ? most - high - 60 : 0);
    const x = this.view.x + shift(box.left, box.right, pane.left, pane.right);
    this.place({ x, y: this.view.y + shift(box.top, box.bottom, pane.top, pane.bottom) });
  }

  zoom(factor, at = { x: this.pane.clientWidth / 2, y: this.pane.clientHeight / 2 }) {
    const { x, y, scale } = this.view, next = Math.min(Math.max(scale * factor, 0.05), 4);
    this.moved = true;
    this.place({ scale: next, x: at.x - ((at.x - x) * next) / scale, y: at.y - ((at.y - y) * next) / scale });
  }

  select(id, lit = false) {
    const isNew = id !== this.selected;
    this.selected = id;
    this.pane.classList.toggle("ss-tracing", lit);
    for (const part of this.pane.querySelectorAll(".node, .edge")) {
      part.classList.toggle("ss-selected", part.id === id);
      part.classList.toggle("ss-path", `${id}_`.startsWith(`${part.id.replace(/^e/, "")}_`));
    }
    if (isNew) this.reveal(id);
  }

  choose(id) {
    if (!this.node(id)) return;
    this.select(id);
    this.root.lastElementChild.textContent = this.node(id).querySelector("a").getAttribute("xlink:title");
    this.report("pick", id);
  }

  local({ clientX, clientY }) {
    const pane = this.pane.getBoundingClientRect();
    return { x: clientX - pane.x, y: clientY - pane.y };
  }

  press(event) {
    this.pointers.set(event.pointerId, this.local(event));
    this.pressed = this.pointers.size === 1 && event.target.closest(".node")?.id;
    this.travelled = 0;
    this.pane.setPointerCapture(event.pointerId);
  }

  drag(event) {
    const from = this.pointers.get(event.pointerId), to = this.local(event);
    if (!from) return;
    const other = [...this.pointers].find(([id]) => id !== event.pointerId)?.[1];
    const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
    this.pointers.set(event.pointerId, to);
    this.travelled += apart(from, to);
    if (other) return this.zoom(apart(to, other) / (apart(from, other) || 1), other);
    if (this.travelled < 6) return;
    this.moved = true;
    this.place({ x: this.view.x + to.x - from.x, y: this.view.y + to.y - from.y });
  }

  release(event) {
    if (!this.pointers.delete(event.pointerId)) return; // it was pressed somewhere else
    if (event.type === "pointerup" && this.travelled < 6 && this.pressed?.match(/^n(_x?\d+)*$/)) this.choose(this.pressed);
  }

  wheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.zoom(Math.exp(-Math.max(-60, Math.min(60, event.deltaY)) / 200), this.local(event));
  }

  key(event) {
    const id = this.selected || "n", depth = (name) => name.split("_").length;
    const row = [...this.pane.querySelectorAll(".node")].map((node) => node.id)
      .filter((name) => /^n(_|$)/.test(name) && depth(name) === depth(id))
      .sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
    const action = {
      ArrowUp: () => this.choose(parentOf(id)),
      ArrowDown: () => this.choose(`${id}_0`),
      ArrowLeft: () => this.choose(row[row.indexOf(id) - 1]),
      ArrowRight: () => this.choose(row[row.indexOf(id) + 1]),
      Enter: () => this.choose(id),
      "+": () => this.zoom(1.3),
      "=": () => this.zoom(1.3),
      "-": () => this.zoom(1 / 1.3),
      0: () => this.fit(0),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }
}

export default function ({ parentElement, data, setTriggerValue }) {
  (parentElement.viewer ??= new Viewer(parentElement)).update(data, setTriggerValue);
}
