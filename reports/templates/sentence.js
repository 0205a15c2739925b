// Draws a sentence in brat's manner, with the gold annotation above the text and the predicted one below.
// Without a predicted side, the one that there is stands above, unnamed.
// A side is {entities: [{label, spans, outcome, dimmed, colour}], relations: [{label, head, tail, outcome, dimmed}]}.
// Spans count code points.

const SIGNS = { correct: "", partial: "≈ ", incorrect: "≠ ", spurious: "+ ", missing: "− ", given: "", entity: "", relation: "" };
const SIZE = { text: 15, label: 11, band: 24, box: 17, boxStep: 20, arcStep: 16, gutter: 22, space: 8 };

const ruler = document.createElement("canvas").getContext("2d");
function textWidth(text, size) {
  ruler.font = `${size}px system-ui, sans-serif`;
  return ruler.measureText(text).width;
}
const caption = (item) => SIGNS[item.outcome] + item.label;
const captionWidth = (item) => textWidth(caption(item), SIZE.label) + 8;

/** Cuts the text at white space and wherever an entity starts or ends, and long stretches so that they can wrap. */
function cutPieces(text, entities) {
  const borders = new Set(entities.flatMap((entity) => entity.spans.flat()));
  const pieces = [];
  let last = null;
  [...text].forEach((character, i) => {
    if (/\s/.test(character)) return;
    const joined = last?.end === i;
    if (joined && !borders.has(i) && i - last.start < 14) Object.assign(last, { text: last.text + character, end: i + 1 });
    else pieces.push((last = { text: character, start: i, end: i + 1, joined, index: pieces.length }));
  });
  for (const piece of pieces) piece.width = textWidth(piece.text, SIZE.text);
  return pieces;
}

/** Splits pieces into runs of neighbours on one row. */
function runsOf(pieces) {
  const runs = [];
  pieces.forEach((piece, i) => {
    if (i > 0 && pieces[i - 1].index + 1 === piece.index && pieces[i - 1].row === piece.row) runs.at(-1).push(piece);
    else runs.push([piece]);
  });
  return runs;
}

/** Gives each piece a row and an x. Words stay whole, with margins where an entity's label needs more room. */
function wrapPieces(pieces, covered, width) {
  const words = [];
  for (const piece of pieces) {
    const continues = piece.joined && words.at(-1).width + piece.width < width / 2;
    if (!continues) words.push({ pieces: [], width: 0, before: 0, after: 0 });
    Object.assign(piece, { word: words.at(-1), offset: words.at(-1).width });
    piece.word.pieces.push(piece);
    piece.word.width += piece.width;
  }
  for (const [entity, own] of covered) {
    for (const run of runsOf(own)) {
      const [first, last] = [run[0], run.at(-1)];
      const overhang = (captionWidth(entity) - run.reduce((sum, piece) => sum + piece.width, 0)) / 2;
      first.word.before = Math.max(first.word.before, overhang - first.offset);
      last.word.after = Math.max(last.word.after, overhang - (last.word.width - last.offset - last.width));
    }
  }
  let [row, x] = [0, SIZE.gutter];
  words.forEach((word, i) => {
    if (!word.pieces[0].joined) x += SIZE.space;
    if (i > 0 && x + word.before + word.width + word.after > width - SIZE.space) [row, x] = [row + 1, SIZE.gutter + SIZE.space];
    for (const piece of word.pieces) Object.assign(piece, { row, x: x + word.before + piece.offset });
    x += word.before + word.width + word.after;
  });
  return row + 1;
}

/** Gives each {left, right} the lowest level on which it is clear of the narrower ones; returns the levels used. */
function stack(items) {
  const levels = [];
  for (const item of items.toSorted((a, b) => a.right - a.left - (b.right - b.left))) {
    item.level = 1 + levels.findLastIndex((level) => level.some((other) => other.left < item.right && item.left < other.right));
    (levels[item.level] ??= []).push(item);
  }
  return levels.length;
}

/** One side's boxes and arcs, row by row. An arc between rows leaves by one margin and returns by the other. */
function arrangeSide(side, covered, rowCount, width) {
  const rows = Array.from({ length: rowCount }, () => ({ boxes: [], arcs: [] }));
  const connect = (item, from, to, text) => {
    const parts = from.row === to.row ? [[from.row, from, to]] : [
      [from.row, from, { middle: from.row < to.row ? width : SIZE.gutter }],
      [to.row, { middle: from.row < to.row ? SIZE.gutter : width }, to],
    ];
    for (const [row, start, end] of parts) {
      const half = text ? captionWidth(item) / 2 : 0;
      const middle = Math.min(Math.max((start.middle + end.middle) / 2, SIZE.gutter + half), width - half);
      const [left, right] = extent([start.middle, end.middle]);
      const arc = { item, text, start, end, middle, half, left: Math.min(left + 1, middle - half), right: Math.max(right - 1, middle + half) };
      start.legs?.push({ arc, key: "startX", towards: end.middle - start.middle });
      end.legs?.push({ arc, key: "endX", towards: start.middle - end.middle });
      rows[row].arcs.push(Object.assign(arc, { startX: start.middle, endX: end.middle }));
    }
  };
  const anchors = side.entities.map((item) => {
    const boxes = runsOf(covered.get(item)).map((run) => {
      const [from, to] = [run[0].x, run.at(-1).x + run.at(-1).width];
      const half = Math.max(to - from, captionWidth(item)) / 2;
      const middle = Math.min(Math.max((from + to) / 2, SIZE.gutter + half), width - half);
      return { item, run, row: run[0].row, middle, left: middle - half + 0.01, right: middle + half - 0.01, legs: [] };
    });
    boxes.forEach((box, i) => {
      rows[box.row].boxes.push(box);
      if (i > 0) connect(item, boxes[i - 1], box, "");
    });
    return boxes[0];
  });
  for (const item of side.relations) {
    if (anchors[item.head] && anchors[item.tail]) connect(item, anchors[item.head], anchors[item.tail], caption(item));
  }
  for (const row of rows) {
    row.boxHeight = stack(row.boxes) * SIZE.boxStep;
    row.height = row.boxHeight + stack(row.arcs) * SIZE.arcStep + 9;
    row.boxes.forEach(spreadLegs);
  }
  return rows;
}

/** Spaces the arcs' ends along a box, the highest arcs innermost so that they do not cross. */
function spreadLegs({ legs, left, right, middle }) {
  const order = ({ arc, towards }) => Math.sign(towards) / (1 + arc.level);
  const gap = Math.min(10, (right - left) / (legs.length + 1));
  legs.sort((a, b) => order(a) - order(b)).forEach(({ arc, key }, i) => (arc[key] = middle + (i - (legs.length - 1) / 2) * gap));
}

/** `edge` is the y of the text's band; `away` is -1 above it and 1 below. Returns lines, and what lies over them. */
function drawSide(row, edge, away) {
  const y = (distance) => edge + away * distance;
  const outerEdge = (box) => box.level * SIZE.boxStep + 2 + SIZE.box;
  const group = (item, ...parts) =>
    svg("g", { class: item.outcome + (item.dimmed ? " dimmed" : ""), ...(item.colour && { style: `color: ${item.colour}` }) },
      svg("title", {}, `${item.outcome}: ${item.description}`), parts);
  const label = (x, middle, text) => svg("text", { x, y: middle + 4, "text-anchor": "middle", "font-size": SIZE.label }, text);
  const height = (arc) => row.boxHeight + (arc.level + 1) * SIZE.arcStep - 2;

  const lines = row.arcs.map((arc) => {
    const { start, end, startX, endX } = arc;
    const [top, shoulder] = [y(height(arc)), y(height(arc) - 6)];
    const bend = Math.sign(endX - startX) * Math.min(6, Math.abs(endX - startX) / 2);
    const rise = start.legs ? `M${startX} ${y(outerEdge(start))}V${shoulder}Q${startX} ${top} ${startX + bend} ${top}` : `M${startX} ${top}`;
    const fall = end.legs ? `H${endX - bend}Q${endX} ${top} ${endX} ${shoulder}V${y(outerEdge(end))}` : `H${endX}`;
    const arrow = end.legs && arc.text ? svg("path", { class: "dot", d: `M${endX} ${y(outerEdge(end))}l-3.2 ${away * 6}h6.4z` }) : [];
    return group(arc.item, svg("path", { class: "arc", d: rise + fall }), arrow);
  });
  const names = row.arcs.filter((arc) => arc.text).map((arc) => [
    svg("rect", { class: "backing", x: arc.middle - arc.half + 2, y: y(height(arc)) - 6, width: 2 * arc.half - 4, height: 12 }),
    group(arc.item, label(arc.middle, y(height(arc)), arc.text)),
  ]);
  const boxes = row.boxes.map((box) => {
    const middle = y(outerEdge(box) - SIZE.box / 2);
    const place = { x: box.left, y: middle - SIZE.box / 2, width: box.right - box.left, height: SIZE.box, rx: 3 };
    return [
      svg("rect", { class: "backing", ...place }),
      group(box.item, svg("rect", { class: "box", ...place }), label(box.middle, middle, caption(box.item))),
    ];
  });
  return [lines, names, boxes];
}

function drawSentence(text, gold, predicted, width) {
  const sides = predicted ? [gold, predicted] : [gold];
  const entities = sides.flatMap((side) => side.entities);
  const pieces = cutPieces(text, entities);
  const covered = new Map(entities.map((entity) =>
    [entity, pieces.filter((piece) => entity.spans.some(([start, end]) => start <= piece.start && piece.start < end))]));
  const rowCount = wrapPieces(pieces, covered, width);
  const [above, below] = sides.map((side) => arrangeSide(side, covered, rowCount, width));

  const sideName = (name, at, anchor) =>
    svg("text", { class: "axis", "font-size": 10, "text-anchor": anchor, transform: `translate(11 ${at}) rotate(-90)` }, name);
  let y = 0;
  const rows = above.map((_, row) => {
    const top = y + Math.max(above[row].height, below ? 28 : 0);
    y = top + SIZE.band + (below ? Math.max(below[row].height, 28) : 0) + 8;
    return [
      svg("rect", { class: "band", x: 0, y: top, width, height: SIZE.band }),
      below ? [sideName("gold", top - 3, "start"), sideName("pred.", top + SIZE.band + 3, "end")] : [],
      drawSide(above[row], top, -1),
      below ? drawSide(below[row], top + SIZE.band, 1) : [],
      pieces.filter((piece) => piece.row === row).map((piece) =>
        svg("text", { x: piece.x + piece.width / 2, y: top + 17, "text-anchor": "middle", "font-size": SIZE.text }, piece.text)),
    ];
  });
  return picture(width, y - 8, text, rows);
}
