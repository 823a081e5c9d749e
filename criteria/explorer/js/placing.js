// Fitting one of Graphviz's layouts to the room. The type keeps its size, so zooming changes how much is drawn.

import { clamp } from "./dom.js";

export const CARD_HEIGHT = 41;
const LEAST_SLOT = 63, WIDEST_SLOT = 190, WIDEST_CARD = 150, LEAST_PITCH = 53, TALLEST_PITCH = 112, BELOW = 4, PEEK = 15, TITLE_LETTER = 7;

/** @typedef {{x: number, y: number, width: number}} Place */
/** @typedef {{slots: Slot[], places: Place[], width: number, height: number, pitch: number}} Placed */

/** @param {Slot[]} slots @param {TreeScene} tree */
function extent(slots, tree) {
  const ranks = Math.max(...slots.map((slot) => slot.rank));
  const isFolded = slots.some((slot) => slot.rank === ranks && tree.nodes[slot.id]?.below);
  return { span: Math.max(...slots.map((slot) => slot.x)) + 0.5, ranks, last: CARD_HEIGHT + BELOW + (isFolded ? PEEK : 0) };
}

/** The fullest layout that fits. The barest, which holds the way to the selected node, is scrolled if it must be.
 * @param {TreeScene} tree @param {number} width @param {number} height */
function fullest(tree, width, height) {
  const sizes = tree.layouts.map((slots) => extent(slots, tree));
  const fits = sizes.map(({ span, ranks, last }) =>
    span <= Math.max(width / LEAST_SLOT, sizes[0].span) && ranks <= Math.max((height - last) / LEAST_PITCH, sizes[0].ranks));
  return tree.layouts[fits.lastIndexOf(true)];
}

/** All lengths are in units of the type. @param {TreeScene} tree @param {number} room @param {number} headroom @param {number} scale @returns {Placed} */
export function place(tree, room, headroom, scale) {
  const slots = fullest(tree, room * scale, headroom * scale), { span, ranks, last } = extent(slots, tree);
  const step = clamp((room * scale) / span, LEAST_SLOT, WIDEST_SLOT);
  const pitch = clamp((headroom * scale - last) / (ranks || 1), LEAST_PITCH, TALLEST_PITCH);
  const width = Math.max(span * step, room), height = Math.max(ranks * pitch + last, headroom);
  const left = (width - span * step) / 2, top = (height - ranks * pitch - last) / 2 + BELOW / 2;
  const places = slots.map((slot) => {
    const x = left + slot.x * step, beside = slots.filter((other) => other.rank === slot.rank && other !== slot);
    const free = Math.min(2 * x, 2 * (width - x), ...beside.map((other) => step * Math.abs(other.x - slot.x)));
    const wanted = Math.max(WIDEST_CARD, TITLE_LETTER * (tree.nodes[slot.id]?.title.length ?? 0));
    return { x, y: top + slot.rank * pitch, width: Math.min(free - (free > 100 ? 10 : 4), wanted) };
  });
  return { slots, places, width, height, pitch };
}
