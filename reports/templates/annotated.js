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

/** The annotations that start within a passage, as a side that drawSentence takes. */
function sideWithin({ entities, relations }, [start, end], colourOf) {
  const own = entities.filter(({ spans }) => start <= spans[0][0] && spans[0][0] < end);
  const shown = ({ label, confidence }, words) => ({ label, description: `${label} ${words}, confidence ${confidence}` });
  return {
    entities: own.map((entity) => ({
      ...shown(entity, `“${entity.text}”`),
      outcome: "entity",
      colour: colourOf(entity.label),
      spans: entity.spans.map((span) => span.map((offset) => offset - start)),
    })),
    relations: relations.filter(({ head }) => own.includes(entities[head])).map((relation) => ({
      ...shown(relation, `from “${entities[relation.head].text}” to “${entities[relation.tail].text}”`),
      outcome: "relation",
      head: own.indexOf(entities[relation.head]),
      tail: own.indexOf(entities[relation.tail]),
    })),
  };
}

function drawDocuments(documents, main) {
  const labels = [...new Set(documents.flatMap(({ entities }) => entities.map(({ label }) => label)))].sort();
  const colourOf = (label) => `var(--series-${labels.indexOf(label) % 5})`;
  const width = Math.max(main.clientWidth, 320);
  main.replaceChildren();
  for (const one of documents) {
    const characters = [...one.text];
    for (const passage of passagesOf(one))
      main.append(drawSentence(characters.slice(...passage).join(""), sideWithin(one, passage, colourOf), null, width));
  }
  // In a notebook the page stands in a frame, which has to be told its height.
  if (frameElement) frameElement.style.height = `${document.body.offsetHeight}px`;
}

{
  const documents = JSON.parse(document.getElementById("data").textContent);
  const main = document.querySelector("main");
  let width = -1;
  new ResizeObserver(() => {
    if (width === main.clientWidth) return;
    width = main.clientWidth;
    requestAnimationFrame(() => drawDocuments(documents, main));
  }).observe(main);
  width = main.clientWidth;
  drawDocuments(documents, main);
}
