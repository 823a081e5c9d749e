// The gains: a row for each feature and a column for each criterion. The selected row follows the cursor.

import { button, clamp, criterionName, fill, html, keepingFocus, set, write } from "./dom.js";
import { Panel } from "./panel.js";

const LONG_NAME = 19;

/** @param {number} gain @param {number} top */
const reach = (gain, top) => `${clamp((100 * gain) / top, 0, 100)}%`;

export class GainsPanel extends Panel {
  /** @param {Scene} scene @param {Wiring} wiring */
  constructor(scene, wiring) {
    super("gains", scene, wiring);
    this.search = html("input", { class: "sx-tool", placeholder: scene.words.find, "aria-label": scene.words.find });
    this.search.onchange = () => this.search.value && this.send({ do: "find", text: this.search.value });
    this.detail = html("select", { class: "sx-tool", "aria-label": scene.words.detail });
    this.detail.onchange = () => this.send({ do: "detail", detail: this.detail.value });
    this.tools.append(this.search, this.detail);
    this.body.onkeydown = (event) => this.key(event);
  }

  /** @param {Scene} scene */
  show(scene) {
    const { gains } = (this.scene = scene);
    set(this.search, { hidden: !gains?.searchable });
    set(this.detail, { hidden: !gains });
    fill(this.foot, gains && html("p", { class: "sx-soft" }, gains.note));
    if (!gains) return void fill(this.body, html("p", { class: "sx-empty" }, scene.empty));
    fill(this.detail, ...Object.entries(gains.details).map(([value, label]) => html("option", { value, selected: value === gains.detail }, label)));
    const head = html("tr", {}, html("th", { scope: "col", class: "sx-soft" }, scene.words.feature), ...scene.criteria.map((look, i) => this.heading(look, i)));
    const rows = gains.rows.map((row) => this.row(row, gains));
    keepingFocus(this.body, () => fill(this.body, html("table", { class: scene.criteria.length > 3 && "sx-many" }, html("thead", {}, head), html("tbody", {}, ...rows))));
  }

  /** Scroll to the selected row, if it is out of sight. */
  reveal() {
    const row = this.body.querySelector(".sx-selected")?.getBoundingClientRect(), room = this.body.getBoundingClientRect();
    if (row && (row.top < room.top + row.height / 2 || row.bottom > room.bottom)) this.body.scrollBy(0, row.top - room.top - room.height / 2);
  }

  /** @param {Look} look @param {number} position */
  heading(look, position) {
    const title = `${this.scene.words.growBy} ${look.label}. ${look.meaning}`, isUsed = position === this.scene.criterion;
    const attributes = { title, "aria-pressed": String(isUsed), "data-key": look.key, style: `--sx-colour:${look.colour}` };
    const request = { do: "criterion", key: look.key };
    return html("th", { scope: "col" }, this.expecting(button(attributes, () => this.send(request), ...criterionName(look)), request));
  }

  /** A cell chooses that criterion's own best split of the feature. @param {GainsScene["rows"][0]} row @param {GainsScene} gains */
  row({ name, position, selected, cells }, gains) {
    /** @param {string} [criterion] */
    const choose = (criterion) => {
      for (const other of made.parentElement?.children ?? []) other.classList.toggle("sx-selected", other === made);
      this.send({ do: "feature", position, criterion });
    };
    const attributes = { title: name, "aria-pressed": String(selected), "data-key": `f${position}`, tabindex: selected ? 0 : -1 };
    const scores = cells.map((cell, i) => {
      const { colour, key } = this.scene.criteria[i], top = gains.tops[i];
      const bars = ["sx-best", "sx-now"].map((kind) => html("i", { class: kind, style: `width:${reach(cell.gain, top)};background:${colour}` }));
      const tick = cell.chance !== undefined && html("u", { style: `left:${reach(cell.chance, top)}` });
      const score = html("td", { title: cell.about, class: `${cell.mark && "sx-wins"} ${cell.barred ? "sx-barred" : ""}` },
        html("span", { class: "sx-number" }, cell.text), html("span", { class: "sx-star" }, cell.mark),
        html("span", { class: "sx-gain" }, ...bars, tick), cell.detail && html("small", {}, cell.detail));
      score.onclick = () => choose(key);
      return score;
    });
    const made = html("tr", { class: `${selected ? "sx-selected" : ""} ${name.length > LONG_NAME ? "sx-wordy" : ""}` }, html("th", { scope: "row" }, button(attributes, () => choose(), name)), ...scores);
    return made;
  }

  /** The pale bar stays at the feature's best. @param {Trial | null} trial */
  paint(trial) {
    const { gains, criterion } = this.scene, row = gains?.rows.find((one) => one.selected);
    if (!gains || !row) return;
    // At its best under the criterion in use, the row shows every criterion's own best, as the other rows do.
    const moved = trial?.texts[criterion] === row.cells[criterion].text && trial.own ? null : trial;
    this.body.querySelectorAll(`tbody tr:nth-child(${gains.rows.indexOf(row) + 1}) td`).forEach((element, i) => {
      const cell = row.cells[i], text = moved?.texts[i] ?? cell.text;
      write(element.children[0], text);
      element.classList.toggle("sx-moved", !cell.text.endsWith(text));
      /** @type {HTMLElement} */ (element.querySelector(".sx-now")).style.width = reach(moved?.gains[i] ?? cell.gain, gains.tops[i]);
    });
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const row = document.activeElement?.closest("tbody tr");
    const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[event.key]?.querySelector("button");
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.click();
  }
}
