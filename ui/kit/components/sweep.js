// One cursor over a feature's distribution and its gain curves. Every number that it shows was worked out in Python:
// `data.states[side][i]` is the readout of threshold i, where side 1 sends the missing rows left.

const SVG = "http://www.w3.org/2000/svg";
const DASHES = { dash: "8 5", dot: "2 4", dashdot: "8 4 2 4", longdash: "14 5", longdashdot: "14 4 2 4" };

function make(tag, attributes = {}, ...children) {
  const node = tag.startsWith("svg:") ? document.createElementNS(SVG, tag.slice(4)) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  node.append(...children); // strings become text nodes, so names stay text
  return node;
}

const criterionName = ({ label, colour, mark }) =>
  make("span", { class: "ss-criterion", "data-mark": mark, style: `--ss-colour:${colour}` }, label);

const classBar = (counts, colours) =>
  make("span", { class: "ss-bar" }, ...counts.flatMap((n, k) => (n ? make("i", { style: `flex:${n};background:${colours[k]}` }) : [])));

function table(header, rows) {
  const head = make("tr", {}, ...header.map((cell) => make("th", { scope: "col" }, cell)));
  const body = rows.map(([first, ...rest]) =>
    make("tr", {}, make("th", { scope: "row" }, first), ...rest.map((cell) => make("td", {}, cell))));
  return make("table", { class: "ss-table" }, make("thead", {}, head), make("tbody", {}, ...body));
}

class Sweep {
  constructor(parent) {
    this.chart = make("div", { class: "ss-chart" });
    this.readout = make("div", { class: "ss-readout" });
    this.missing = make("div", { class: "ss-missing" });
    parent.append(make("div", { class: "ss-own ss-sweep" }, this.chart, this.readout, this.missing));
    new ResizeObserver(() => this.data?.axis && this.chart.clientWidth !== this.width && this.draw()).observe(this.chart);
  }

  update(data, report) {
    const same = data.id === this.data?.id;
    Object.assign(this, { data, report });
    // The reply to an earlier move must not pull the cursor from under the visitor's hand.
    if (same && (this.dragging || this.waiting)) return;
    Object.assign(this, data.cursor);
    this.draw();
  }

  draw() {
    const hadFocus = this.chart.contains(document.activeElement) && (document.activeElement.dataset.level ?? true);
    this.chart.replaceChildren(this.data.axis ? this.drawCurves() : this.drawLevels());
    if (hadFocus) this.chart.querySelector(hadFocus === true ? "svg" : `[data-level="${hadFocus}"]`)?.focus({ preventScroll: true });
    this.show();
  }

  drawLevels() {
    const { levels, colours, movable, unlisted } = this.data;
    const chip = ({ level, name, about, counts }) =>
      make(movable ? "button" : "div", { class: "ss-card", "data-level": level, onclick: () => movable && this.report("pick", { level }) },
        make("span", {}, make("b", {}, name), " ", make("span", { class: "ss-soft" }, about)), classBar(counts, colours));
    const side = (title, own) => make("div", {}, make("p", { class: "ss-note" }, title), make("div", { class: "ss-chips" }, ...own.map(chip)));
    const sides = movable
      ? ["Branch 1", "Branch 2"].map((title, branch) => side(title, levels.filter((level) => level.branch === branch)))
      : [side("One branch for each value", levels)];
    return make("div", {}, make("div", { class: "ss-sides" }, ...sides), make("p", { class: "ss-note ss-soft" }, unlisted));
  }

  drawCurves() {
    const { axis, bins, criteria, colours, xs } = this.data, width = (this.width = this.chart.clientWidth || 600);
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    const [left, right, top, middle, start, bottom] = [3.2 * rem, width - 14, 1.3 * rem, 6.6 * rem, 8.6 * rem, 17 * rem];
    const x = (this.x = (share) => left + share * (right - left));
    this.y = (height) => bottom - height * (bottom - start);
    const label = (words, at, y, anchor = "start") => make("svg:text", { x: at, y, "text-anchor": anchor }, words);
    const rule = (y) => make("svg:line", { x1: left, x2: right, y1: y, y2: y, class: "ss-rule" });
    const parts = [label(axis.above, 0, 0.85 * rem), label(axis.below, 0, start - 0.55 * rem), rule(middle), rule(bottom), rule(start)];
    parts.push(label(axis.tallest, left - 6, top + 10, "end"), label(axis.peak, left - 6, start + 9, "end"), label("0", left - 6, bottom, "end"));
    const barWidth = Math.min(Math.max(bins.width * (right - left) - 1, 1.5), 34);
    bins.places.forEach((place, i) => {
      let y = middle;
      bins.heights[i].forEach((share, k) => {
        const height = share * (middle - top);
        if (share) parts.push(make("svg:rect", { x: x(place) - barWidth / 2, y: (y -= height), width: barWidth, height, fill: bins.means ? "#8a8f9866" : colours[k] }));
      });
      if (bins.means) parts.push(make("svg:circle", { cx: x(place), cy: middle - bins.means[i] * (middle - top), r: 3, fill: colours[0] }));
    });
    const ticks = axis.ticks.filter((_, i) => i % Math.ceil((axis.ticks.length * axis.longest * 0.62 * rem) / (right - left)) === 0);
    for (const [place, words] of ticks) parts.push(label(words, x(place), bottom + 1.1 * rem, place > 0.95 ? "end" : "middle"));
    parts.push(label(axis.name, (left + right) / 2, bottom + 2.2 * rem, "middle"));
    this.curves = criteria.map(({ colour, dash }) => make("svg:polyline", { stroke: colour, "stroke-dasharray": DASHES[dash] ?? "" }));
    this.dots = criteria.map(({ colour }) => make("svg:circle", { r: 4.5, fill: colour }));
    const peaks = criteria.flatMap(({ best, colour, mark }) => best
      ? make("svg:text", { x: x(xs[best[1]]), y: this.y(best[2]) - 5, "text-anchor": "middle", style: `fill:${colour}` }, mark) : []);
    this.line = make("svg:g", { class: "ss-cursor" },
      make("svg:line", { y1: top, y2: bottom }), make("svg:rect", { x: -9, y: bottom - 9, width: 18, height: 12, rx: 5 }));
    const nearest = (event) => {
      const at = event.clientX - this.svg.getBoundingClientRect().x;
      return xs.reduce((best, share, i) => (Math.abs(x(share) - at) < Math.abs(x(xs[best]) - at) ? i : best), 0);
    };
    this.svg = make("svg:svg", {
      width, height: bottom + 2.6 * rem, tabindex: 0, role: "slider", "aria-label": `Threshold of ${axis.name}`,
      "aria-valuemin": 1, "aria-valuemax": xs.length,
      onpointerdown: (event) => { this.dragging = [this.index, this.side, this.alone]; this.svg.setPointerCapture(event.pointerId); this.move(nearest(event)); },
      onpointermove: (event) => this.dragging && this.move(nearest(event)),
      onpointerup: () => this.dragging && this.commit(),
      // The finger turned out to be scrolling the page.
      onpointercancel: () => { if (this.dragging) this.move(...this.dragging); this.dragging = false; },
      onkeydown: (event) => this.key(event),
    }, ...parts, ...this.curves, ...peaks, this.line, ...this.dots);
    return this.svg;
  }

  key(event) {
    const steps = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10, Home: -1e9, End: 1e9 };
    if (!(event.key in steps)) return;
    event.preventDefault();
    this.move(Math.min(Math.max(this.index + steps[event.key], 0), this.data.xs.length - 1));
    clearTimeout(this.waiting);
    this.waiting = setTimeout(() => this.commit(), 300);
  }

  move(index, side = this.side, alone = false) {
    Object.assign(this, { index, side, alone });
    this.show();
  }

  commit() {
    this.dragging = this.waiting = false;
    this.report("pick", { threshold: this.alone ? null : this.data.thresholds[this.index], side: this.side });
  }

  show() {
    const { states, criteria, colours, axis, xs, alone } = this.data, state = this.alone ? alone : states[this.side][this.index];
    const branches = state.branches.map(([condition, about, counts]) =>
      make("div", { class: "ss-branch" }, make("b", {}, condition), classBar(counts, colours), make("span", { class: "ss-soft" }, about)));
    const scores = criteria.map((criterion, c) => [criterionName(criterion), ...state.impurities[c], make("b", {}, state.gains[c])]);
    this.readout.replaceChildren(...branches, table(["Criterion", ...this.data.columns], scores), make("p", { class: "ss-note ss-soft" }, state.remark));
    const focused = [...this.missing.querySelectorAll("button")].indexOf(document.activeElement);
    this.missing.replaceChildren(...(alone && axis ? [this.drawMissing()] : []));
    this.missing.querySelectorAll("button")[focused]?.focus({ preventScroll: true });
    if (!axis) return;
    criteria.forEach(({ heights }, c) => {
      this.curves[c].setAttribute("points", xs.map((share, i) => `${this.x(share)},${this.y(heights[this.side][i])}`).join(" "));
      this.dots[c].setAttribute("cx", this.x(xs[this.index]));
      this.dots[c].setAttribute("cy", this.y(heights[this.side][this.index]));
    });
    this.line.setAttribute("transform", `translate(${this.x(xs[this.index])})`);
    this.svg.classList.toggle("ss-idle", this.alone);
    this.svg.setAttribute("aria-valuenow", this.index + 1);
    this.svg.setAttribute("aria-valuetext", `${state.branches[0][0]}; gains ${state.gains.join(", ")}`);
  }

  drawMissing() {
    const { states, criteria, alone, missing } = this.data;
    const choice = (words, state, side, isAlone) => [
      make("button", {
        class: "ss-button", "aria-pressed": isAlone ? this.alone : !this.alone && side === this.side,
        onclick: () => { this.move(this.index, side, isAlone); this.commit(); },
      }, words),
      ...state.gains,
    ];
    return table([missing, ...criteria.map(criterionName)], [
      choice("go left", states[1][this.index], 1, false),
      choice("go right", states[0][this.index], 0, false),
      choice("go alone", alone, this.side, true),
    ]);
  }
}

export default function ({ parentElement, data, setTriggerValue }) {
  (parentElement.sweep ??= new Sweep(parentElement)).update(data, setTriggerValue);
}
