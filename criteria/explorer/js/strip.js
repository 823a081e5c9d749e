// A number's picture: its rows above, the gain curves below, and one cursor through both.

import { clamp, dot, fill, set, svg, through, write } from "./dom.js";

const SIDE = 10, AXIS = 24, GAP = 20, TICK_LETTER = 6.2;

export class Strip {
  /** All lengths are in units of the type. @param {Scene} scene @param {Cut} cut @param {NumberRows} rows @param {number} width @param {number} height */
  constructor(scene, cut, rows, width, height) {
    this.scene = scene;
    this.cut = cut;
    this.rows = rows;
    this.width = width;
    this.floor = height - AXIS;
    this.ground = (this.floor - GAP) * 0.58;
    this.sides = ["sx-left", "sx-right"].map((name) => svg("rect", { class: name, height: this.ground, rx: 4 }));
    /** @type {{label: SVGTextElement, x: number, half: number}[]} */
    this.ticks = [];
    this.dots = this.drawDots();
    this.steps = svg("path", { class: "sx-steps" });
    this.riders = scene.criteria.map(({ colour, mark }) => svg("text", { class: "sx-rider", fill: colour }, mark));
    this.pill = svg("rect", { class: "sx-pill", y: this.floor + 2, height: 21, rx: 10.5 });
    this.value = svg("text", { class: "sx-value", y: this.floor + 17 });
    this.hint = svg("text", { class: "sx-hint sx-tool" });
    this.cursor = svg("g", { class: "sx-cursor" }, svg("line", { y2: this.floor + 3 }), ...this.riders, this.pill, this.value, this.hint);
    const parts = [...this.sides, ...this.drawAxis(), ...this.drawBars(), ...this.dots, this.steps, ...this.drawCurves(), this.cursor];
    this.element = svg("svg", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" }, ...parts);
  }

  /** @param {number} share */
  x(share) {
    return SIDE + share * (this.width - 2 * SIDE);
  }

  /** @param {number} level */
  rowY(level) {
    return this.ground - 6 - level * (this.ground - 22);
  }

  /** @param {Trial} trial @param {number} criterion */
  gainY(trial, criterion) {
    return this.floor - 2 - (trial.gains[criterion] / this.rows.tops[criterion]) * (this.floor - this.ground - GAP - 10);
  }

  drawAxis() {
    const { ticks, tails, above, below } = this.rows, { words } = this.scene;
    const labels = ticks.map(([share, text]) => {
      const half = (text.length * TICK_LETTER) / 2, x = clamp(this.x(share), half, this.width - half);
      if (this.ticks.some((other) => Math.abs(other.x - x) < half + other.half + 8)) return null;
      const label = svg("text", { class: "sx-tick", x, y: this.floor + 17 }, text);
      this.ticks.push({ label, x, half });
      return svg("g", {}, svg("path", { class: "sx-rule", d: `M${this.x(share)} ${this.floor}v4` }), label);
    });
    const breaks = tails.flatMap(([start, end]) => [
      svg("path", { class: "sx-rule sx-break", d: `M${this.x(start || end)} 0V${this.floor}` }),
      svg("text", { class: "sx-tick sx-small", x: this.x((start + end) / 2), y: this.ground + 14 }, words.squeezed),
    ]);
    // The caption keeps to the side where the best cut is not, and out of the tails.
    const isEarly = (this.cut.trials[this.rows.stars[this.scene.criterion] ?? this.cut.at].x ?? 0) < 0.5;
    const tail = tails.find(([start]) => (start > 0) === isEarly), edge = this.x(tail ? tail[0] || tail[1] : Number(isEarly));
    return [
      svg("path", { class: "sx-rule", d: `M0 ${this.floor}H${this.width}` }), ...labels, ...breaks,
      svg("text", { class: "sx-caption", x: 5, y: 12 }, above),
      svg("text", { class: "sx-caption", x: edge + (tail ? 16 : 0) * (isEarly ? -1 : 1), y: this.ground + 14, "text-anchor": isEarly && "end" }, below),
    ];
  }

  drawBars() {
    const { bars = [], bins, tallest } = this.rows, pitch = (this.width - 2 * SIDE) / bins, width = Math.min(pitch * 0.86, 44);
    return bars.map(({ at, rows, mix, about, mean }) => {
      const middle = this.x((at + 0.5) / bins), height = Math.max((rows / tallest) * (this.ground - (mean === null ? 6 : 18)), 1.5);
      let y = this.ground;
      const parts = (mean === null ? mix : [1]).map((share, k) => {
        y -= share * height;
        const paint = mean === null ? { fill: this.scene.legend[k].colour } : { class: "sx-plain" };
        return share > 0 && svg("rect", { x: middle - width / 2, y, width, height: share * height, ...paint });
      });
      const mark = mean !== null && dot(0, this.scene, { transform: `translate(${middle} ${this.rowY(mean)}) scale(3)` });
      return svg("g", {}, svg("title", {}, about), ...parts, mark);
    });
  }

  drawDots() {
    const { dots, bins, tallest } = this.rows, room = this.ground - 6, pitch = (this.width - 2 * SIDE) / bins;
    if (!dots) return [];
    /** @param {number} abreast */
    const sizeWith = (abreast) => Math.min(room / Math.ceil(tallest / abreast), dots.abreast ? Math.max(pitch / abreast, 9 / abreast) : pitch, 15);
    const abreast = dots.abreast ? [1, 2, 3, 4, 6, 8].reduce((best, n) => (sizeWith(n) > sizeWith(best) ? n : best)) : 1;
    const size = sizeWith(abreast), radius = dots.strand ? Math.max(0.44 * size, 2.2) : 3.2;
    return dots.x.map((share, i) => {
      const x = this.x(share) + (dots.strand ? ((dots.y[i] % abreast) - (abreast - 1) / 2) * size : 0);
      const y = dots.strand ? this.ground - 2 - (Math.floor(dots.y[i] / abreast) + 0.5) * size : this.rowY(dots.y[i]);
      return svg("g", { class: "sx-row" }, dot(dots.strand?.[i] ?? 0, this.scene, { transform: `translate(${x} ${y}) scale(${radius})` }));
    });
  }

  drawCurves() {
    const { trials } = this.cut;
    return this.scene.criteria.flatMap(({ colour, dashes }, i) => {
      const d = through(trials.map((trial) => [this.x(trial.x), this.gainY(trial, i)])), best = trials[this.rows.stars[i] ?? -1];
      const width = i === this.scene.criterion ? 2.6 : 1.7;
      return [
        svg("path", { class: "sx-line", d, stroke: colour, "stroke-dasharray": dashes || null, "stroke-width": width }),
        best && svg("text", { class: "sx-peak", x: this.x(best.x), y: this.gainY(best, i) - 3, fill: colour }, "★"),
      ];
    });
  }

  /** The nearest stop. A criterion's best pulls a little, or among many stops it could not be hit. @param {number} x */
  stopAt(x) {
    const gaps = this.cut.trials.map((trial, i) => Math.abs(this.x(trial.x) - x) - (this.rows.stars.includes(i) ? 1.5 : 0));
    return gaps.indexOf(Math.min(...gaps));
  }

  /** @param {number} index @param {string} hint */
  paint(index, hint) {
    const trial = this.cut.trials[index], x = this.x(trial.x), text = `‹ ${trial.typed || trial.branches[0].answer} ›`;
    const half = (text.length * 6.4) / 2 + 8, shift = clamp(x, half, this.width - half) - x, isLeft = x < this.width / 2;
    set(this.sides[0], { x: 0, width: Math.max(x - 2, 0) });
    set(this.sides[1], { x: x + 2, width: Math.max(this.width - x - 2, 0) });
    set(this.cursor, { transform: `translate(${x})` });
    set(this.pill, { x: shift - half, width: 2 * half });
    write(set(this.value, { x: shift }), text);
    set(this.hint, { x: shift + (isLeft ? half + 7 : -half - 7), y: this.floor + 17, "text-anchor": isLeft ? "start" : "end" });
    fill(this.hint, hint && (isLeft ? `← ${hint}` : `${hint} →`));
    const reach = hint ? (hint.length + 3) * TICK_LETTER + 7 : 0, middle = x + shift + (isLeft ? reach : -reach) / 2;
    for (const tick of this.ticks) set(tick.label, { visibility: Math.abs(tick.x - middle) < half + reach / 2 + tick.half && "hidden" });
    this.riders.forEach((rider, i) => set(rider, { y: this.gainY(trial, i) + 4 }));
    this.dots.forEach((row, i) => row.classList.toggle("sx-goes-left", (this.rows.dots?.turn[i] ?? 0) <= index));
    const [left, right] = this.rows.steps?.[index].map((level) => this.rowY(level)) ?? [];
    if (this.rows.steps) set(this.steps, { d: `M2 ${left}H${x}M${x} ${right}H${this.width - 2}` });
  }
}
