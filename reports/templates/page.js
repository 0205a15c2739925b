// Brings the sections to life, and removes those that have nothing to show.

const data = JSON.parse(document.getElementById("data").textContent);

function section(id, items, start) {
  if (items.length > 0) return start(items);
  document.getElementById(id).remove();
  document.querySelector(`nav a[href="#${id}"]`).remove();
}

/** Fills a menu with names, and calls `show` with the index of the chosen one now and at each change. */
function menu(id, names, show) {
  const select = document.getElementById(id);
  setOptions(select, names.map((name, i) => [i, name]));
  select.oninput = () => show(select.selectedIndex);
  show(0);
}

section("sweeps", [...document.querySelectorAll("#sweeps > div")], (blocks) =>
  blocks.forEach((block, i) => block.querySelector("h3").after(html("div", { class: "plots" }, sweepPlots(data.sweeps[i])))));

section("curves", data.curves, (systems) =>
  menu("curve-system", systems.map((system) => system.name), (i) =>
    document.getElementById("curve-plots").replaceChildren(...curvePlots(systems[i].labellers))));

section("breakdowns", [...document.querySelectorAll("#breakdowns .grids")], (blocks) =>
  menu("breakdown-system", blocks.map((block) => block.dataset.name), (chosen) =>
    blocks.forEach((block, i) => (block.hidden = i !== chosen))));

section("errors", data.answers, (systems) => startBrowser(systems, data.texts));
