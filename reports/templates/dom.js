// Elements are only ever built here, from text nodes, so that no sentence, label or name is read as markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(Infinity));
  return node;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const extent = (values) => [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];

const picture = (width, height, description, ...children) =>
  svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": description }, children);

/** Replaces a menu's entries, given as [value, text], and keeps the choice if it is still among them. */
function setOptions(select, entries) {
  const chosen = select.selectedOptions[0]?.textContent;
  select.replaceChildren(...entries.map(([value, text]) => html("option", { value }, text)));
  select.selectedIndex = Math.max(0, entries.findIndex(([, text]) => text === chosen));
}

/** A picture as a file of its own: what the style sheet gave each part becomes its attributes. */
function standalone(drawing) {
  const properties = ["fill", "fill-opacity", "stroke", "stroke-width", "opacity", "font-family", "font-size"];
  const copy = drawing.cloneNode(true);
  const originals = drawing.querySelectorAll("*");
  copy.querySelectorAll("*").forEach((part, i) => {
    const style = getComputedStyle(originals[i]);
    part.removeAttribute("style");
    for (const name of [...properties, "stroke-dasharray"]) {
      part.setAttribute(name, style.getPropertyValue(name).replace(/currentcolor/i, style.color));
    }
  });
  copy.prepend(svg("rect", { width: "100%", height: "100%", fill: getComputedStyle(document.body).backgroundColor }));
  return new XMLSerializer().serializeToString(copy);
}

/** Frames a picture with its caption and a button that saves it. */
function figure(caption, drawing, ...more) {
  const save = html("button", { type: "button", "aria-label": `Save as SVG: ${caption}` }, "Save SVG");
  save.onclick = () =>
    html("a", {
      href: `data:image/svg+xml;charset=utf-8,${encodeURIComponent(standalone(drawing))}`,
      download: `${caption.replace(/[^\p{L}\p{N}]+/gu, "-")}.svg`,
    }).click();
  return html("figure", {}, html("figcaption", {}, html("span", {}, caption), save), drawing, more);
}
