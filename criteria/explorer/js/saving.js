// Any part of the page as an SVG or PNG file: its boxes, words and drawings, where the browser put them.

import { button, html, named, set, svg } from "./dom.js";

const PAINT = [
  ..."fill fill-opacity stroke stroke-width stroke-opacity stroke-dasharray stroke-linecap stroke-linejoin".split(" "),
  ..."opacity paint-order font-family font-size font-weight text-anchor visibility display translate".split(" "),
];
const BRUSH = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d", { willReadFrequently: true }));

/** Drawing programs do not know the newer ways to write a colour. @param {string} value */
function plainly(value) {
  if (!value.startsWith("color(")) return value;
  BRUSH.clearRect(0, 0, 1, 1);
  BRUSH.fillStyle = value;
  BRUSH.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = BRUSH.getImageData(0, 0, 1, 1).data;
  return `rgba(${red},${green},${blue},${(alpha / 255).toFixed(3)})`;
}

/** @param {DOMRect} box */
const frameOf = ({ x, y, width, height }) => ({ x, y, width, height });

/** @param {SVGSVGElement} drawing */
function copyOfDrawing(drawing) {
  const copy = /** @type {SVGSVGElement} */ (drawing.cloneNode(true)), copies = copy.querySelectorAll("*");
  drawing.querySelectorAll("*").forEach((part, i) => {
    const look = getComputedStyle(part);
    copies[i].setAttribute("style", PAINT.map((name) => `${name}:${plainly(look.getPropertyValue(name))}`).join(";"));
  });
  for (const part of copy.querySelectorAll(".sx-tool")) part.remove();
  return set(copy, { ...frameOf(drawing.getBoundingClientRect()), style: null, overflow: "visible" });
}

/** Word by word, since a line may have wrapped. @param {Text} text @param {CSSStyleDeclaration} look */
function copyOfText(text, look) {
  const range = document.createRange(), font = { "font-family": look.fontFamily, "font-size": look.fontSize, "font-weight": look.fontWeight };
  return [...text.data.matchAll(/\S+/g)].map((word) => {
    range.setStart(text, word.index);
    range.setEnd(text, word.index + word[0].length);
    const { x, y, width, height } = range.getClientRects()[0] ?? new DOMRect();
    // The length is fixed because the reader's font may be wider than the page's.
    const fitted = { textLength: width, lengthAdjust: "spacingAndGlyphs" };
    return width > 0 && svg("text", { x, y: y + 0.78 * height, fill: plainly(look.color), ...font, ...fitted }, word[0]);
  });
}

/** @param {Element} element @returns {Child} */
function copyOf(element) {
  const look = getComputedStyle(element), box = frameOf(element.getBoundingClientRect());
  if (look.display === "none" || look.visibility === "hidden" || element.matches(".sx-tool, .sx-save, style")) return null;
  if (element instanceof SVGSVGElement) return copyOfDrawing(element);
  const border = look.borderLeftStyle !== "none" && { stroke: plainly(look.borderLeftColor), "stroke-width": parseFloat(look.borderLeftWidth) };
  const dashes = { "stroke-dasharray": look.borderLeftStyle === "dashed" && "4 3" };
  const back = svg("rect", { ...box, rx: parseFloat(look.borderTopLeftRadius), fill: plainly(look.backgroundColor), ...border, ...dashes });
  const inside = [...element.childNodes].flatMap((child) => (child instanceof Text ? copyOfText(child, look) : child instanceof Element && copyOf(child)));
  const window = look.overflowX !== "visible" && { ...box, viewBox: Object.values(box).join(" ") };
  return svg("g", { opacity: look.opacity }, back, ...(window ? [svg("svg", window, ...inside)] : inside));
}

/** @param {Element | null} element @returns {string} */
function paperUnder(element) {
  const colour = element ? getComputedStyle(element).backgroundColor : "white";
  return element && !colour.startsWith("rgb(") ? paperUnder(element.parentElement) : colour;
}

/** @param {Element} figure @param {string} name @param {string} form */
async function save(figure, name, form) {
  const box = frameOf(figure.getBoundingClientRect()), { width, height } = box;
  const paper = svg("rect", { ...box, fill: paperUnder(figure) });
  const picture = svg("svg", { width, height, viewBox: Object.values(box).join(" ") }, paper, copyOf(figure));
  let address = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(picture)], { type: "image/svg+xml" }));
  if (form === "png") {
    const image = html("img", { src: address }), canvas = html("canvas", { width: Math.round(3 * width), height: Math.round(3 * height) });
    await image.decode();
    canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
    URL.revokeObjectURL(address);
    address = canvas.toDataURL();
  }
  html("a", { href: address, download: `splitscope-${name}.${form}` }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

/** A sign that opens to the two formats. @param {() => Element | null | undefined} find @param {string} name @param {string} label */
export function saveMenu(find, name, label) {
  const sign = svg("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: "M8 2v8M4.5 7L8 10.5 11.5 7M3 13.5h10" }));
  const choices = ["svg", "png"].map((form) => button({}, () => choose(form), form.toUpperCase()));
  const menu = html("details", { class: "sx-save" }, html("summary", named(label), sign), html("div", {}, ...choices));
  /** @param {string} form */
  function choose(form) {
    const figure = find();
    menu.open = false;
    if (figure) void save(figure, name, form);
  }
  return menu;
}
