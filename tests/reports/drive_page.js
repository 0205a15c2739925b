// Uses the report page as a reader would. page.cpp defines `expected`; a failed check is a console error.
(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const control = (name) => document.querySelector(`#filters [name=${name}]`);
  const choices = (name) => [...control(name).options].map((option) => option.value);
  const shown = () => all("#sentences figure").map((figure) => figure.querySelector("svg").getAttribute("aria-label"));

  function check(what, found, wanted) {
    if (JSON.stringify(found) !== JSON.stringify(wanted)) console.error(`${what}: ${JSON.stringify([found, wanted])}`);
  }
  function enter(element, value) {
    element.value = value;
    element.dispatchEvent(new Event("input", { bubbles: true }));
  }
  const choose = (select, start) => enter(select, [...select.options].find((option) => option.text.startsWith(start)).value);
  function checkFilter(name, value, sentences, keep) {
    enter(control(name), value);
    while (!document.getElementById("more").hidden) document.getElementById("more").click();
    check(`${name} ${value}`, shown(), sentences.filter(keep).map(([text]) => text));
    enter(control(name), "");
  }
  function checkDrawings(what) {
    check(`${what}: broken numbers`, all("svg").some((drawing) => /NaN|undefined|Infinity/.test(drawing.outerHTML)), false);
    for (const drawing of all("#sentences svg")) {
      const box = drawing.getBBox();
      check(`${what}: within the picture`, box.x >= -1 && box.x + box.width <= drawing.width.baseVal.value + 1, true);
    }
  }

  choose(control("system"), "plain, sample testing");
  expected.metrics.forEach(({ sentences, counts }, metric) => {
    enter(control("metric"), metric);
    const outcomes = ["correct", "partial", "incorrect", "spurious", "missing"];
    const has = (test) => (_, i) => counts.some((row) => row.sentence === i && test(row));
    check("legend", all("#legend li").map((item) => Number(item.textContent.split(" ").at(-1))),
      outcomes.map((outcome) => counts.reduce((sum, row) => sum + row[outcome], 0)));
    checkDrawings(`metric ${metric + 1}`);
    check("location", /^scenario\d-\w+\/output, line 1 /.test(all("#sentences figcaption")[0].textContent), true);
    for (const outcome of outcomes) checkFilter("outcome", outcome, sentences, has((row) => row[outcome] > 0));
    checkFilter("outcome", "error", sentences, has((row) => outcomes.slice(1).some((outcome) => row[outcome] > 0)));
    if (metric > 0) return;
    for (const label of choices("label").slice(1)) checkFilter("label", label, sentences, has((row) => row.label === label));
    for (const source of choices("source").slice(1)) checkFilter("source", source, sentences, (row) => row[1] === source);
    check("languages", choices("language"), ["", "en", "es"]);
    checkFilter("language", "en", sentences, (row) => row[2] === "en");
    checkFilter("text", sentences[1][0].toUpperCase(), sentences, (row) => row[0] === sentences[1][0]);
    checkFilter("text", "(.*", sentences, () => false);
    enter(control("label"), "subject");
    checkFilter("outcome", "missing", sentences, has((row) => row.label === "subject" && row.missing > 0));
    enter(control("label"), "");
  });

  document.body.style.width = "340px";
  window.dispatchEvent(new Event("resize"));
  checkDrawings("narrow");
  check("no sideways scrolling", document.body.scrollWidth <= 340, true);

  choose(control("system"), expected.name);
  enter(control("metric"), 0);
  checkDrawings("awkward");
  check("markup stays text", all("main :is(img, i, script), #sentences b").length, 0);
  check("offsets are code points", all("#sentences title")[0].textContent.includes("“red cells”"), true);
  check("a relation across sentences", all("#sentences li").map((item) => item.textContent), ["missing (gold): next from “red cells” to another sentence"]);
  check("no source to filter by", control("source").parentElement.hidden, true);

  choose(document.getElementById("curve-system"), "plain");
  check("curves", [all("#curve-plots figure").length, all("#curve-plots .ring").length], [2, 4]);
  check("importance and three parameters", all("#sweeps figure").length, 4);
  choose(document.getElementById("breakdown-system"), "plain, sample develop");
  check("breakdowns", all("#breakdowns .grids:not([hidden])").map((block) => block.dataset.name), ["plain, sample develop"]);

  let saved = "";
  HTMLAnchorElement.prototype.click = function () {
    saved = decodeURIComponent(this.href.slice(this.href.indexOf(",") + 1));
  };
  document.querySelector("#curve-plots button").click();
  const file = new DOMParser().parseFromString(saved, "image/svg+xml");
  check("a saved plot has its own colours", file.querySelector("polyline").getAttribute("stroke").startsWith("rgb"), true);

  console.log("the page passed");
})();
