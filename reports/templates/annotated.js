// The page of annotated documents: a drawing for each sentence, or for each run of them that relations join.

/** The [start, end] of each such run. */
function passagesOf({ text, sentences, entities, relations }) {
  const hull = (...ends) => extent(ends.flatMap((end) => entities[end].spans.flat()));
  const stretches = [
    ...(sentences.length > 0 ? sentences : [[0, [...text].length]]),
    ...entities.map((_, i) => hull(i)),
    ...relations.map(({ head, tail }) => hull(head, tail)),
  ];
  const passages = [];
  for (const [start, end] of stretches.sort((a, b) => a[0] - b[0])) {
    const last = passages.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else passages.push([start, end]);
  }
  return passages;
}

/** Each passage's text, with its annotations as a side that drawSentence takes. */
function drawingsOf(annotated, colourOf) {
  const { text, entities, relations } = annotated;
  const characters = [...text];
  const drawings = [];
  const drawingAt = new Array(characters.length);
  for (const [start, end] of passagesOf(annotated)) {
    drawings.push({ start, text: characters.slice(start, end).join(""), entities: [], relations: [] });
    drawingAt.fill(drawings.at(-1), start, end);
  }
  const shown = ({ label, confidence }, words) => ({ label, description: `${label} ${words}, confidence ${confidence}` });
  const homeOf = (entity) => drawingAt[entity.spans[0][0]];
  const indices = entities.map((entity) => homeOf(entity).entities.push({
    ...shown(entity, `“${entity.text}”`),
    outcome: "entity",
    colour: colourOf(entity.label),
    spans: entity.spans.map((span) => span.map((offset) => offset - homeOf(entity).start)),
  }) - 1);
  for (const relation of relations) {
    const [head, tail] = [entities[relation.head], entities[relation.tail]];
    homeOf(head).relations.push({
      ...shown(relation, `from “${head.text}” to “${tail.text}”`),
      outcome: "relation",
      head: indices[relation.head],
      tail: indices[relation.tail],
    });
  }
  return drawings;
}

function drawDocuments(documents, main) {
  const labels = [...new Set(documents.flatMap(({ entities }) => entities.map(({ label }) => label)))].sort();
  const colourOf = (label) => `var(--series-${labels.indexOf(label) % 5})`;
  const width = Math.max(main.clientWidth, 320);
  main.replaceChildren();
  for (const drawing of documents.flatMap((one) => drawingsOf(one, colourOf)))
    main.append(drawSentence(drawing.text, drawing, null, width));
  // In a notebook the page stands in a frame, which has to be told its height.
  if (frameElement) frameElement.style.height = `${document.body.offsetHeight}px`;
}

{
  const documents = JSON.parse(document.getElementById("data").textContent);
  const main = document.querySelector("main");
  let width = main.clientWidth;
  new ResizeObserver(() => {
    if (width === main.clientWidth) return;
    width = main.clientWidth;
    requestAnimationFrame(() => drawDocuments(documents, main));
  }).observe(main);
  drawDocuments(documents, main);
}
