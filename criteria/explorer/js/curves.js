// The impurity curves, each zoomed to the parent, its children and their chord, and one line of arithmetic.

import { criterionName, fill, html, svg, through, unitOf } from "./dom.js";
import { Panel } from "./panel.js";

const PAD = 9, MAP_WIDTH = 34, MAP_HEIGHT = 17, LONG_WORKING = 52;

/** The part of an evenly sampled curve from 0 to 1 that is in view. @param {number[]} curve @param {number[]} view */
function inView(curve, [low, high]) {
  const last = curve.length - 1;
  /** @param {number} x */
  const at = (x) => {
    const i = Math.min(Math.floor(x * last), last - 1);
    return [x, curve[i] + (x * last - i) * (curve[i + 1] - curve[i])];
  };
  return [at(Math.max(low, 0)), ...curve.map((y, i) => [i / last, y]).filter(([x]) => low < x && x < high), at(Math.min(high, 1))];
}

/** From end to end. @param {number[][]} part */
const slopeOf = (part) => (part.length ? (part[part.length - 1][1] - part[0][1]) / (part[part.length - 1][0] - part[0][0]) : 0);

/** The way from a curve's coordinates to the picture's, which takes in all of `points` once `slope` is made level.
 * @param {number[][]} points @param {{view: number[], least: number, slope: number}} zoom @param {{width: number, height: number}} size */
function fitting(points, { view, least, slope }, { width, height }) {
  const heights = points.map(([x, y]) => y - slope * x), high = Math.max(...heights), low = Math.min(...heights);
  const span = Math.max(high - low, (slope ? 2.5 : 1) * least), middle = (high + low) / 2;
  return (/** @type {number[]} */ [x, y]) => [
    PAD + ((x - view[0]) / (view[1] - view[0])) * (width - 2 * PAD),
    height / 2 + 4 - ((y - slope * x - middle) / span) * (height - 2 * PAD - 12),
  ];
}

/** The whole curve in small, with the part in view picked out. @param {number[]} curve @param {number[][]} part @param {string} colour */
function locator(curve, part, colour) {
  const top = Math.max(...curve);
  /** @param {number[][]} points */
  const small = (points) => through(points.map(([x, y]) => [x * MAP_WIDTH, MAP_HEIGHT * (1 - y / top)]));
  return [
    svg("path", { class: "sx-rule", d: `${small(inView(curve, [0, 1]))}Z` }),
    svg("path", { class: "sx-line", d: small(part), stroke: colour, "stroke-width": 2 }),
  ];
}

export class CurvesPanel extends Panel {
  /** @param {Scene} scene @param {Wiring} wiring */
  constructor(scene, wiring) {
    super("curves", scene, wiring);
    this.plots = html("div", { class: "sx-plots" });
    this.axis = html("span", { class: "sx-axis" });
    const { parent, children, gap } = scene.words;
    this.legend = html("p", { class: "sx-soft sx-under" }, this.axis, html("span", {}, `● ${parent}`), html("span", {}, `○ ${children}`), html("span", {}, `┃${gap}`));
    this.size = { width: 0, height: 0 };
  }

  /** @param {Scene} scene */
  show(scene) {
    const { cut, criteria, criterion } = (this.scene = scene);
    fill(this.foot);
    fill(this.body, cut && this.plots, cut && this.legend);
    fill(this.plots, ...(cut?.curves.criteria ?? []).map((i) =>
      html("figure", { class: i === criterion && "sx-used", style: `--sx-colour:${criteria[i].colour}` },
        html("figcaption", {}, ...criterionName(criteria[i])), html("div"))));
  }

  arrange() {
    const room = this.plots.querySelector("figure > div"), unit = unitOf(this.element);
    if (room) this.size = { width: room.clientWidth / unit, height: room.clientHeight / unit };
  }

  /** @param {Trial | undefined} trial */
  paint(trial) {
    const { cut, criteria, criterion } = this.scene;
    if (!cut || !trial) return;
    this.plots.querySelectorAll("figure > div").forEach((room, k) => fill(room, this.plot(cut, trial, k)));
    fill(this.axis, trial.plot.axis);
    const gain = html("b", { style: `--sx-colour:${criteria[criterion].colour}` }, trial.texts[criterion]);
    fill(this.foot, html("p", { class: `sx-working ${cut.trials[cut.at].working.length > LONG_WORKING ? "sx-long" : ""}` }, `${trial.working} `, gain));
  }

  /** @param {Cut} cut @param {Trial} trial @param {number} k */
  plot({ curves }, { plot, texts }, k) {
    const { width, height } = this.size, { colour, label } = this.scene.criteria[curves.criteria[k]], gain = texts[curves.criteria[k]];
    const whole = plot.curves?.[k] ?? curves.curves?.[k], children = plot.xs.map((x, b) => [x, plot.ys[k][b]]);
    // The samples are coarse, so the curve is also led through the points that are known to be on it.
    const part = whole ? [...inView(whole, plot.view), [plot.x, 1], ...children].toSorted((a, b) => a[0] - b[0]) : [];
    const to = fitting([[plot.x, 1], ...part, ...children], { view: plot.view, least: curves.spans[k], slope: curves.tilted ? slopeOf(part) : 0 }, this.size);
    const [x, top] = to([plot.x, 1]), mean = to([plot.x, plot.means[k]]), ends = children.map(to);
    const isRising = slopeOf(part) > 0, need = 6.5 * gain.length, isLeft = x > need && (isRising || x > width - need);
    const under = ends.length === 2 && part.filter(([at]) => at >= Math.min(...plot.xs) && at <= Math.max(...plot.xs)).map(to);
    const corner = `translate(${isRising ? width - MAP_WIDTH - 5 : 5} ${height - MAP_HEIGHT - 5})`;
    return svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${label}: ${gain}` },
      whole && !plot.curves && plot.view[1] - plot.view[0] < 0.7 && svg("g", { transform: corner }, ...locator(whole, part, colour)),
      under && svg("path", { d: through(under), fill: colour, opacity: 0.2 }),
      svg("path", { class: "sx-line", d: through(part.map(to)), stroke: colour, "stroke-width": 2 }),
      svg("path", { class: "sx-chord", d: ends.map((end) => through([mean, end])).join("") }),
      svg("path", { class: "sx-gap", d: through([mean, [x, top]]) }),
      ...ends.map(([across, up], b) => svg("g", { class: "sx-child", transform: `translate(${across} ${up})` },
        svg("circle", { r: ends.length > 2 ? 4 : 6.5 }), ends.length === 2 && svg("text", { y: 3.3 }, this.scene.words[b ? "right" : "left"]))),
      svg("circle", { class: "sx-parent", cx: x, cy: top, r: 3.2 }),
      svg("text", { class: "sx-gap-size", x: x + (isLeft ? -5 : 5), y: top - 6, "text-anchor": isLeft ? "end" : "start" }, gain));
  }
}
