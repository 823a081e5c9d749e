// The rows at the node, and the handle on the split: a cursor for a number, and chips to carry across for a category.

import { carry } from "./carrying.js";
import { button, clamp, dotIcon, fill, html, keepingFocus, mixBar, set, unitOf, write } from "./dom.js";
import { Panel, refuse } from "./panel.js";
import { Strip } from "./strip.js";

const KEYS_REST_MS = 250, ROOMY_CHIPS = 6;

export class RowsPanel extends Panel {
  /** @param {Scene} scene @param {Wiring} wiring */
  constructor(scene, wiring) {
    super("rows", scene, wiring);
    /** @type {Strip | null} */
    this.strip = null;
    /** Levels that were moved since the last scene. @type {number[][]} */
    this.puts = [];
    this.index = 0;
    this.timer = 0;
    this.isTyped = this.wasHandled = false;
    this.field = html("input", { class: "sx-tool", autocomplete: "off" });
    this.field.oninput = () => this.offer((this.isTyped = true));
    this.field.onchange = () => this.isTyped && this.report("cursor");
    this.keep = button({ class: "sx-tool sx-primary" }, () => this.report("keep"));
    this.back = button({ class: "sx-tool sx-link" }, () => this.send({ do: "back" }), scene.words.back);
    this.tools.append(this.back, this.field, this.keep);
    this.captions = [0, 1].map(() => html("span", { class: "sx-side" }));
    this.between = html("div", { class: "sx-sides" });
    this.says = html("p", { "aria-live": "polite" });
    this.slider = html("div", { class: "sx-slider", role: "slider", tabindex: 0, "aria-valuemin": 0 });
    this.slider.onpointerdown = (event) => this.grab(event);
    this.slider.onkeydown = (event) => this.key(event);
    this.levels = html("div", { class: "sx-levels" });
  }

  /** Text that was refused stays in its field, to be mended. @param {Scene} scene @param {boolean} isRefused */
  show(scene, isRefused) {
    const { cut, words, feature } = (this.scene = scene), rows = cut?.rows, label = rows?.kind === "number" ? words.threshold : words.level;
    Object.assign(this, { puts: [], isTyped: isRefused && this.isTyped, strip: null, index: cut?.at ?? 0 });
    fill(set(this.title, { title: rows && `${feature}: ${rows.about}` }), feature ? `${words.rowsBy} ${feature}` : words.rows);
    set(this.tools, { hidden: !cut });
    set(this.field, { "aria-label": label, placeholder: label, hidden: rows?.kind === "levels" && !rows.by_name, "data-kind": rows?.kind });
    fill(this.foot, cut && this.says);
    if (!rows) return void fill(this.body, scene.gains && html("p", { class: "sx-empty" }, scene.empty));
    const main = rows.kind === "number" ? this.slider : this.levels;
    if (main.parentElement !== this.body) fill(this.body, this.between, main);
    keepingFocus(this.body, () => (rows.kind === "number" ? this.showNumber(rows) : this.showLevels(rows)));
  }

  /** @param {NumberRows} rows */
  showNumber({ missing }) {
    const { words, feature, cut } = this.scene, [left, right] = this.captions;
    const chip = missing && html("button", { type: "button", class: "sx-chip sx-missing", title: words.flip, "data-key": "missing" }, `${missing.label} ⇄`);
    if (chip) carry(chip, missing.branch, this.body, { hold: this.wiring.hold, over() {}, drop: () => this.report("cursor", 1 - missing.branch) });
    fill(this.between, left, missing?.branch === 0 && chip, html("span", { class: "sx-spring" }), missing?.branch === 1 && chip, right);
    set(this.slider, { "aria-label": `${words.threshold}: ${feature}`, "aria-valuemax": (cut?.trials.length ?? 1) - 1 });
  }

  /** @param {LevelRows} rows */
  showLevels({ chips, pair, pooled, about }) {
    const columns = pooled.map((rest, branch) => {
      const own = chips.filter((chip) => !pair || chip.branch === branch), isRoomy = own.length <= (pair ? ROOMY_CHIPS : 2 * ROOMY_CHIPS);
      const made = own.map((chip) => this.chip(chip, pair));
      const kind = pair ? ["sx-left", "sx-right"][branch] : "sx-each";
      return html("div", { class: `${kind} ${isRoomy ? "sx-roomy" : ""}` }, ...made, rest && html("small", {}, rest));
    });
    const regroup = button({ class: "sx-tool sx-link" }, () => this.send({ do: "pair" }), this.scene.words.pair);
    fill(this.between, ...(pair ? [this.captions[0], html("span", { class: "sx-spring" }), this.captions[1]] : [html("span", { class: "sx-soft" }, about), regroup]));
    const hint = !this.wasHandled && chips.some((chip) => chip.trial) && html("p", { class: "sx-hint sx-tool" }, `⇄ ${this.scene.words.levelHint}`);
    fill(this.levels, html("div", {}, ...columns), hint);
    if (!this.isTyped) this.field.value = "";
  }

  /** @param {Chip} chip @param {boolean} isMovable */
  chip({ title, long, short, mix, size, dots, level, branch, trial }, isMovable) {
    const { words } = this.scene, picture = dots ? dots.map((strand) => dotIcon(strand, this.scene)) : [mixBar(mix, this.scene)];
    const about = `${title}: ${long}.${isMovable ? ` ${words.move}.` : ""}`;
    const made = html("button", { type: "button", class: "sx-chip", title: about, "aria-label": about, "data-key": `l${level}`, disabled: !isMovable },
      html("b", {}, title), html("span", { class: "sx-amount", style: `--sx-size:${Math.max(size, 0.06)}` }, ...picture), html("small", {}, this.scene.numeric || !isMovable ? long : short));
    // A trial is of one move from the scene's split, so after a move it is out of date until the next scene.
    /** @param {boolean} isAcross */
    const over = (isAcross) => !this.puts.length && this.wiring.preview(isAcross ? (trial ?? 0) : 0);
    const drop = () => {
      if (!trial && !this.puts.length) return refuse(this.foot, words.stuck);
      over(true);
      keepingFocus(this.body, () => this.levels.children[0].children[1 - branch].prepend(made));
      this.puts.push([level, 1 - branch]);
      this.report("cursor");
    };
    if (isMovable) carry(made, branch, this.levels, { hold: this.wiring.hold, over, drop });
    return made;
  }

  arrange() {
    const { cut } = this.scene, unit = unitOf(this.element);
    if (cut?.rows.kind !== "number") return;
    this.strip = new Strip(this.scene, cut, cut.rows, this.slider.clientWidth / unit, this.slider.clientHeight / unit);
    fill(this.slider, this.strip.element);
  }

  /** @param {number} index @param {boolean} isTried */
  paint(index, isTried) {
    const { cut, words } = this.scene, trial = cut?.trials[(this.index = index)];
    if (!trial) return;
    this.wasHandled ||= index !== cut.at;
    this.strip?.paint(index, this.wasHandled ? "" : words.hint);
    this.captions.forEach((caption, b) => {
      const { answer, long } = trial.branches[b];
      fill(set(caption, { title: `${answer}: ${long}` }), html("b", {}, html("i", {}, b ? words.right : words.left), this.strip && answer), long);
    });
    fill(this.says, html("b", {}, trial.says), ` ${trial.standing}`);
    set(this.slider, { "aria-valuenow": index, "aria-valuetext": trial.says });
    if (this.strip && !this.isTyped) this.field.value = trial.typed;
    this.offer(!trial.own || this.isTyped);
    set(this.back, { hidden: !isTried || trial.own });
  }

  /** @param {boolean} isNew */
  offer(isNew) {
    write(set(this.keep, { disabled: !isNew }), isNew ? this.scene.words.keep : this.scene.words.kept);
  }

  /** Whatever is in the field counts, whether or not Enter was pressed. @param {string} what @param {number} [missing] */
  report(what, missing) {
    const { cut } = this.scene;
    if (!cut) return;
    const handle = cut.rows.kind === "number" ? { at: cut.trials[this.index].at, missing: missing ?? cut.rows.missing?.branch } : { puts: this.puts };
    clearTimeout(this.timer);
    this.wasHandled = true;
    this.send({ do: what, cut: { position: cut.position, ...handle, ...(this.isTyped && { typed: this.field.value }) } });
    this.wiring.hold(false);
  }

  /** @param {number} index */
  moveTo(index) {
    this.isTyped = false;
    this.wiring.hold(true);
    clearTimeout(this.timer);
    if (index !== this.index) this.wiring.preview(index);
  }

  /** @param {PointerEvent} start */
  grab(start) {
    const { strip, slider, index: before } = this, box = slider.getBoundingClientRect();
    if (!strip || start.button) return;
    /** @param {PointerEvent} event */
    const follow = ({ clientX }) => this.moveTo(strip.stopAt(((clientX - box.x) / box.width) * strip.width));
    slider.setPointerCapture(start.pointerId);
    slider.onpointermove = follow;
    slider.onpointerup = slider.onpointercancel = ({ type }) => {
      slider.onpointermove = slider.onpointerup = slider.onpointercancel = null;
      if (type === "pointerup") return this.report("cursor");
      // The finger was scrolling the page.
      this.moveTo(before);
      this.wiring.hold(false);
    };
    follow(start);
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const count = this.scene.cut?.trials.length ?? 1;
    const by = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10, Home: -count, End: count }[event.key];
    if (event.key === "Enter") this.keep.click();
    if (!by || event.altKey || event.metaKey) return;
    event.preventDefault();
    this.moveTo(clamp(this.index + by, 0, count - 1));
    this.timer = setTimeout(() => this.report("cursor"), KEYS_REST_MS);
  }
}
