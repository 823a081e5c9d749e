// The tree: cards joined by ribbons of rows. A card keeps its element from scene to scene, and glides to its new place.

import { button, clamp, dotIcon, fill, html, keepingFocus, mixBar, named, set, svg, unitOf } from "./dom.js";
import { Panel } from "./panel.js";
import { CARD_HEIGHT, place } from "./placing.js";

const GLIDE_MS = 320, MOST_ZOOM = 4, WIDEST_RIBBON = 96, LETTER = 5, CLASSES_IN_LINE = 3;

/** @typedef {import("./placing.js").Place} Place */
/** @typedef {{card: HTMLButtonElement, ribbon: SVGGElement, at: Place, from: Place, shown: Branch | null, drawn: string}} Part */

/** One class's share of a ribbon. @param {number} top @param {number} bottom @param {number} from @param {number} to @param {number} width */
function strand(top, bottom, from, to, width) {
  const middle = (top + bottom) / 2;
  return `M${from} ${top}C${from} ${middle} ${to} ${middle} ${to} ${bottom}h${width}C${to + width} ${middle} ${from + width} ${middle} ${from + width} ${top}Z`;
}

export class TreePanel extends Panel {
  /** @param {Scene} scene @param {Wiring} wiring */
  constructor(scene, wiring) {
    super("tree", scene, wiring);
    /** @type {Map<string, Part>} */
    this.parts = new Map();
    /** @type {Trial | null} */
    this.trial = null;
    this.zoom = 0;
    this.unit = 1;
    this.frame = 0;
    this.placed = place(scene.tree, 1, 1, 1);
    this.ribbons = svg("svg", { "aria-hidden": "true" });
    this.canvas = html("div", { class: "sx-canvas", role: "group", "aria-label": scene.words.treeKeys }, this.ribbons);
    this.body.append(this.canvas);
    this.canvas.onkeydown = (event) => this.key(event);
    this.canvas.onpointermove = (event) => event.buttons && event.pointerType === "mouse" && this.body.scrollBy(-event.movementX, -event.movementY);
    this.body.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
  }

  /** @param {Scene} scene */
  show(scene) {
    this.scene = scene;
    const { note, command } = scene.tree, sentence = html("p");
    sentence.innerHTML = note;
    keepingFocus(this.element, () => {
      fill(this.tools, this.legend(), ...this.controls());
      fill(this.foot, sentence, command && button({ class: "sx-tool sx-link", "data-key": "command" }, () => this.send(command.request), command.label));
    });
  }

  legend() {
    const { legend, words, tree } = this.scene, key = html("span", { class: "sx-soft sx-key" }, tree.key);
    const entries = legend.map(({ name }, k) => html("span", { title: name }, dotIcon(k, this.scene), name));
    if (legend.length <= CLASSES_IN_LINE) return html("div", { class: "sx-legend" }, ...entries, key);
    const summary = html("summary", {}, ...legend.slice(0, 4).map((_, k) => dotIcon(k, this.scene)), words.classes);
    return html("div", { class: "sx-legend sx-open" }, html("details", { class: "sx-pop sx-tool" }, summary, html("div", {}, ...entries)), key);
  }

  controls() {
    const { words, tree: { depth } } = this.scene;
    /** @param {"less" | "more"} way @param {string} sign */
    const deepen = (way, sign) => {
      const request = { do: "depth", depth: depth[way] };
      return this.expecting(button({ ...named(words[way]), "data-key": way, disabled: depth[way] === null }, () => this.send(request), sign), request);
    };
    /** @param {string} way @param {number} by @param {string} sign */
    const lens = (way, by, sign) => button({ ...named(words[way]), "data-key": way }, () => this.zoomBy(by),
      svg("svg", { viewBox: "0 0 16 16" }, svg("path", { d: `M2 7a5 5 0 1 0 10 0A5 5 0 1 0 2 7m8.6 3.6L14 14M5 7h4${sign}` })));
    return [
      html("div", { class: "sx-tool sx-stepper" }, deepen("less", "−"), html("span", {}, depth.label), deepen("more", "+")),
      html("div", { class: "sx-tool sx-stepper" }, lens("zoomOut", -1, ""), lens("zoomIn", 1, "M7 5v4")),
    ];
  }

  /** @param {number} by */
  zoomBy(by) {
    this.zoom = clamp(this.zoom + by, 0, MOST_ZOOM);
    this.arrange(false);
  }

  /** @param {WheelEvent} event */
  wheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.zoomBy(clamp(-event.deltaY / 100, -0.5, 0.5));
  }

  /** @param {boolean} glides */
  arrange(glides) {
    const unit = (this.unit = unitOf(this.element)), before = this.parts;
    this.placed = place(this.scene.tree, (this.body.offsetWidth - 1) / unit, (this.body.offsetHeight - 1) / unit, 1.6 ** this.zoom);
    const { slots, places, width, height, pitch } = this.placed;
    set(this.canvas, { style: `width:${width * unit}px;height:${height * unit}px;--sx-lines:${pitch >= 66 ? 2 : 1}` });
    set(this.ribbons, { viewBox: `0 0 ${width} ${height}` });
    this.parts = new Map();
    slots.forEach((slot, i) => {
      const start = this.parts.get(slots[slot.parent]?.id)?.from ?? places[i];
      const part = before.get(this.keyOf(slot)) ?? this.newPart(start);
      this.parts.set(this.keyOf(slot), Object.assign(part, { from: part.at, drawn: "" }));
    });
    for (const [key, part] of before) if (!this.parts.has(key)) for (const gone of [part.card, part.ribbon]) gone.remove();
    this.paint(this.trial);
    this.glide(glides && !matchMedia("(prefers-reduced-motion: reduce)").matches);
    const chosen = places[slots.findIndex((slot) => slot.id === this.scene.tree.selected)];
    this.body.scrollTo(chosen.x * unit - this.body.clientWidth / 2, (chosen.y + pitch / 2 + CARD_HEIGHT / 2) * unit - this.body.clientHeight / 2);
  }

  /** A branch that is being tried has the element that it will have once it is kept. @param {Slot} slot */
  keyOf(slot) {
    return slot.id.replace("t", `${this.scene.tree.selected}_`);
  }

  /** @param {Place} at @returns {Part} */
  newPart(at) {
    const card = this.canvas.appendChild(html("button", { type: "button" })), ribbon = this.ribbons.appendChild(svg("g"));
    return { card, ribbon, at, from: at, shown: null, drawn: "" };
  }

  /** @param {boolean} slowly */
  glide(slowly) {
    const began = performance.now(), parts = [...this.parts.values()], { places } = this.placed;
    const isStill = parts.every(({ from }, i) => from.x === places[i].x && from.y === places[i].y);
    const step = () => {
      const time = slowly && !isStill ? Math.min((performance.now() - began) / GLIDE_MS, 1) : 1, way = 1 - (1 - time) ** 3;
      parts.forEach((part, i) => {
        const { from } = part, to = places[i];
        part.at = time === 1 ? to : { x: from.x + way * (to.x - from.x), y: from.y + way * (to.y - from.y), width: to.width };
        const { x, y, width } = part.at;
        part.card.style.cssText = `width:${width * this.unit}px;transform:translate(${(x - width / 2) * this.unit}px,${y * this.unit}px)`;
      });
      this.flow();
      if (time < 1) this.frame = requestAnimationFrame(step);
    };
    cancelAnimationFrame(this.frame);
    step();
  }

  /** With a trial, the selected node's children are its branches, and what lies below them fades. @param {Trial | null} trial */
  paint(trial) {
    const { tree, cut, feature } = this.scene, { slots, places } = this.placed, parts = [...this.parts.values()];
    const chosen = slots.findIndex((slot) => slot.id === tree.selected), children = slots.filter((slot) => slot.parent === chosen);
    this.trial = trial;
    const tried = children.some((slot) => !(slot.id in tree.nodes)) ? (trial ?? cut?.trials[cut.at]) : trial?.own ? null : trial;
    /** @type {string[]} */
    const roles = [];
    slots.forEach((slot, i) => {
      const node = tree.nodes[slot.id], branch = slot.parent === chosen && tried?.branches[children.indexOf(slot)];
      roles[i] = branch ? "sx-tried" : /sx-tried|sx-faded/.test(roles[slot.parent] ?? "") ? "sx-faded" : node.below ? "sx-fork" : "sx-leaf";
      const shown = branch || (i === chosen && tried && (trial || node.below) ? { ...node, title: feature } : node);
      const isFolded = !branch && !slots.some((other) => other.parent === i), drawn = JSON.stringify([shown, roles[i]]);
      if (parts[i].drawn !== drawn) this.label(parts[i], slot, shown, { role: roles[i], width: places[i].width, isFolded });
      Object.assign(parts[i], { shown, drawn });
    });
    this.flow();
  }

  /** @param {Part} part @param {Slot} slot @param {Branch} shown @param {{role: string, width: number, isFolded: boolean}} how */
  label({ card, ribbon }, slot, shown, { role, width, isFolded }) {
    const { tree, words } = this.scene, node = role === "sx-tried" ? null : tree.nodes[slot.id], isChosen = slot.id === tree.selected;
    const spoken = node ? node.spoken : `${shown.answer}: ${shown.long}`, most = shown.mix.indexOf(Math.max(...shown.mix));
    set(card, { class: `sx-card ${role}`, "data-node": slot.id, "aria-current": isChosen && "true", tabindex: isChosen ? 0 : -1 });
    set(card, { title: spoken, "aria-label": spoken });
    set(ribbon, { class: role });
    const repeats = this.scene.numeric && !node?.below;
    const caption = !repeats && shown.long.length * LETTER <= width - 8 ? shown.long : shown.short;
    const peeks = isFolded && node?.peeks?.map((mix) => mixBar(mix, this.scene));
    fill(card,
      html("span", { class: "sx-answer" }, html("span", {}, slot.skip ?? shown.answer)),
      html("b", {}, node?.hand && html("i", { title: words.hand }, "✎ "), role === "sx-leaf" && !this.scene.numeric && width > 80 && dotIcon(most, this.scene), shown.title),
      mixBar(shown.mix, this.scene),
      html("small", {}, caption),
      peeks && html("span", { class: "sx-peeks" }, ...peeks, node?.below),
      slot.more && html("span", { class: "sx-more" }, slot.more));
    this.expecting(card, node && !isChosen ? { do: "node", node: node.node } : null).onclick = () => node && this.choose(slot.id);
  }

  /** Each ribbon is as wide as its share of the rows, and leaves its parent beside its siblings. */
  flow() {
    const { slots } = this.placed, parts = [...this.parts.values()], { legend, numeric } = this.scene;
    const widths = parts.map(({ shown, at }) => clamp((shown?.flow ?? 0) * WIDEST_RIBBON, 1.5, at.width - 8));
    const next = parts.map(({ at }, i) => at.x - widths.reduce((sum, width, j) => sum + (slots[j].parent === i ? width : 0), 0) / 2);
    parts.forEach(({ ribbon, at, shown }, i) => {
      const { parent } = slots[i], mix = parent < 0 || !shown ? [] : numeric ? [1] : shown.mix;
      while (ribbon.children.length > mix.length) ribbon.lastChild?.remove();
      let to = at.x - widths[i] / 2;
      mix.forEach((share, k) => {
        const d = strand(parts[parent].at.y + CARD_HEIGHT - 1, at.y + 1, next[parent], to, share * widths[i]);
        const opacity = numeric ? 0.3 + 0.7 * (shown?.mix[0] ?? 0) : null;
        set(ribbon.children[k] ?? ribbon.appendChild(svg("path")), { d, fill: legend[k].colour, opacity });
        next[parent] += share * widths[i];
        to += share * widths[i];
      });
    });
  }

  /** The frame moves at once, and the other panels follow with the scene. @param {string | undefined} id */
  choose(id) {
    const node = id && this.scene.tree.nodes[id];
    if (!node) return;
    for (const [key, { card }] of this.parts) set(card, { "aria-current": key === id && "true" });
    this.parts.get(id)?.card.focus({ preventScroll: true });
    this.send({ do: "node", node: node.node });
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const { slots } = this.placed, at = slots.findIndex((slot) => slot.id === document.activeElement?.getAttribute("data-node"));
    if (at < 0 || event.ctrlKey || event.metaKey || event.altKey) return;
    const row = slots.filter((slot) => slot.rank === slots[at].rank && slot.id in this.scene.tree.nodes), here = row.indexOf(slots[at]);
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowUp: () => this.choose(slots[slots[at].parent]?.id),
      ArrowDown: () => this.choose(slots.find((slot) => slot.parent === at)?.id),
      ArrowLeft: () => this.choose(row[here - 1]?.id),
      ArrowRight: () => this.choose(row[here + 1]?.id),
      "+": () => this.zoomBy(1),
      "-": () => this.zoomBy(-1),
    };
    if (actions[event.key]) event.preventDefault();
    actions[event.key]?.();
  }
}
