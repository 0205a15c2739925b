// The error browser: which sentences and items the filters select.

const OUTCOMES = ["correct", "partial", "incorrect", "spurious", "missing"];
const PAGE_LENGTH = 10;

/** Lower case without accents, so that a search finds either spelling. */
const searchable = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** Unpacks one side's arrays into the items that drawSentence takes. */
function unpackSide(text, [entityRows, relationRows]) {
  const characters = [...text];
  const entities = entityRows.map(([outcome, label, spans]) => {
    const words = spans.map(([start, end]) => characters.slice(Math.max(start, 0), Math.max(end, 0)).join("")).join(" ");
    return { outcome, label, spans, words, description: `${label} “${words}”` };
  });
  const relations = relationRows.map(([outcome, label, head, tail, farWords]) => {
    const far = farWords ? `“${farWords}” in another sentence` : "another sentence";
    const end = entities[tail] ? `“${entities[tail].words}”` : far;
    return { outcome, label, head, tail, description: `${label} ${entities[head] ? `from “${entities[head].words}” ` : ""}to ${end}` };
  });
  return { entities, relations };
}

function unpackSentences({ texts, sides }, allTexts) {
  return allTexts[texts].map((sentence, i) => {
    const [gold, predicted] = sides[i].map((side) => unpackSide(sentence.text, side));
    const scored = (side) => [...side.entities, ...side.relations].filter((item) => item.outcome !== "given");
    // What both sides share is counted once, on the gold side.
    const counted = [...scored(gold), ...scored(predicted).filter((item) => item.outcome === "spurious")];
    return { ...sentence, gold, predicted, counted, items: [...scored(gold), ...scored(predicted)], key: searchable(sentence.text) };
  });
}

const countOf = (items, outcome) => items.filter((item) => item.outcome === outcome).length;

function sentenceFigure(sentence, width) {
  const counts = OUTCOMES.map((outcome) => [countOf(sentence.counted, outcome), outcome]).filter(([count]) => count > 0);
  const facts = [sentence.location, sentence.source, sentence.language, counts.map((c) => c.join(" ")).join(", ")];
  const errors = ["gold", "predicted"].flatMap((side) =>
    [...sentence[side].entities, ...sentence[side].relations]
      .filter((item) => item.outcome !== "correct" && item.outcome !== "given")
      .map((item) => html("li", {}, `${item.outcome} (${side}): ${item.description}`)));
  return figure(facts.filter(Boolean).join(" · "), drawSentence(sentence.text, sentence.gold, sentence.predicted, width),
    html("details", {}, html("summary", {}, "As text"), html("p", {}, sentence.text), html("ul", {}, errors)));
}

function startBrowser(systems, texts) {
  const form = document.getElementById("filters");
  const [list, more] = [document.getElementById("sentences"), document.getElementById("more")];
  const field = (name) => form.elements.namedItem(name);
  let [sentences, found, width] = [[], [], 0];

  function showUpTo(count) {
    width = list.clientWidth;
    const frame = 26;  // a figure's padding and border
    list.append(...found.slice(list.children.length, count).map((sentence) => sentenceFigure(sentence, Math.max(width - frame, 240))));
    more.hidden = list.children.length === found.length;
  }

  function applyFilters() {
    const [outcome, label, source, language] = ["outcome", "label", "source", "language"].map((name) => field(name).value);
    const text = searchable(field("text").value.trim());
    const fits = (item) =>
      (!label || item.label === label) && (!outcome || (outcome === "error" ? item.outcome !== "correct" : item.outcome === outcome));
    found = sentences.filter((s) =>
      (!source || s.source === source) && (!language || s.language === language) && s.key.includes(text) &&
      (!(label || outcome) || s.items.some(fits)));
    for (const item of found.flatMap((sentence) => sentence.items)) item.dimmed = !fits(item);

    const counted = found.flatMap((sentence) => sentence.counted).filter(fits);
    document.getElementById("found").textContent = `${found.length} of ${sentences.length} sentences`;
    document.getElementById("legend").replaceChildren(
      ...OUTCOMES.map((name) => html("li", { class: name }, `${SIGNS[name]}${name} ${countOf(counted, name)}`)));
    list.replaceChildren();
    showUpTo(PAGE_LENGTH);
  }

  function loadMetric() {
    const { metrics } = systems[field("system").value];
    setOptions(field("metric"), metrics.map((metric, i) => [i, metric.name]));
    sentences = unpackSentences(metrics[field("metric").value], texts);
    const offer = (name, values) => {
      const distinct = [...new Set(values)].filter(Boolean).sort();
      setOptions(field(name), [["", "(all)"], ...distinct.map((value) => [value, value])]);
      field(name).parentElement.hidden = distinct.length === 0;
    };
    offer("label", sentences.flatMap((sentence) => sentence.items.map((item) => item.label)));
    for (const name of ["source", "language"]) offer(name, sentences.map((sentence) => sentence[name]));
    applyFilters();
  }

  setOptions(field("system"), systems.map((system, i) => [i, system.name]));
  setOptions(field("outcome"), [["", "(all)"], ["error", "any error"], ...OUTCOMES.map((name) => [name, name])]);
  form.oninput = ({ target }) => (["system", "metric"].includes(target.name) ? loadMetric() : applyFilters());
  form.onsubmit = (event) => event.preventDefault();
  more.onclick = () => {
    const shown = list.children.length;
    showUpTo(shown + PAGE_LENGTH);
    list.children[shown].querySelector("button").focus();
  };
  window.addEventListener("resize", () => {
    if (list.clientWidth === width) return;
    const shown = list.children.length;
    list.replaceChildren();
    showUpTo(shown);
  });
  loadMetric();
}
