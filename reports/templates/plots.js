// Learning curves and sweeps.

const PLOT = { width: 280, height: 200, left: 56, right: 20, top: 10, bottom: 38 };

const shortNumber = (value) =>
  value !== 0 && Math.abs(value) < 1e-3 ? Number(value.toPrecision(3)).toExponential() : `${Number(value.toPrecision(6))}`;
const shortText = (text, length) => ([...text].length > length ? `…${[...text].slice(1 - length).join("")}` : text);

// An axis has a title, ticks as [value, text], and `at`, which takes a value to the range 0 to 1.

function linearAxis(title, values) {
  let [low, high] = extent(values);
  if (low === high) [low, high] = low === 0 ? [0, 1] : extent([low * 0.9, low * 1.1]);
  const decade = 10 ** Math.floor(Math.log10((high - low) / 4));
  const step = Math.max(
    [1, 2, 5, 10].map((factor) => factor * decade).find((size) => (high - low) / size <= 4),
    values.every(Number.isInteger) && high - low > 1 ? 1 : 0,
  );
  const [first, last] = [Math.floor(low / step + 1e-9), Math.ceil(high / step - 1e-9)];
  const ticks = Array.from({ length: last - first + 1 }, (_, i) => (first + i) * step);
  return { title, ticks: ticks.map((t) => [t, shortNumber(t)]), at: (v) => (v / step - first) / (last - first) };
}

function logAxis(title, values) {
  const [low, high] = extent(values.map(Math.log10));
  const [first, last] = [Math.floor(low), Math.ceil(high)];
  const every = Math.ceil((last - first) / 5);
  const ticks = Array.from({ length: Math.floor((last - first) / every) + 1 }, (_, i) => 10 ** (first + i * every));
  return { title, ticks: ticks.map((t) => [t, shortNumber(t)]), at: (v) => (Math.log10(v) - first) / (last - first) };
}

/** Logarithmic for positive numbers that span a decade or more; one place per choice for what is not a number. */
function parameterAxis(title, values) {
  if (values.every((value) => value !== "" && Number.isFinite(Number(value)))) {
    const numbers = values.map(Number);
    const [low, high] = extent(numbers);
    return low > 0 && high / low >= 10 ? logAxis(title, numbers) : linearAxis(title, numbers);
  }
  const choices = [...new Set(values)].sort();
  const ticks = choices.map((choice) => [choice, shortText(choice, Math.max(3, Math.floor(34 / choices.length)))]);
  return { title, ticks, at: (value) => (choices.indexOf(value) + 0.5) / choices.length };
}

/** A series has points {x, y, tip, ringed}, joined by a line if it has a name. A null y is a cross on the axis. */
function plot(caption, xAxis, yAxis, series) {
  const { width, height, left, right, top, bottom } = PLOT;
  const x = (value) => left + xAxis.at(value) * (width - left - right);
  const y = (value) => height - bottom - yAxis.at(value) * (height - top - bottom);
  const label = (place, text) => svg("text", { "text-anchor": "middle", ...place }, text);
  const axes = svg("g", { class: "axis" },
    yAxis.ticks.map(([value, text]) => [
      svg("line", { x1: left, x2: width - right, y1: y(value), y2: y(value) }),
      label({ x: left - 5, y: y(value) + 4, "text-anchor": "end" }, text),
    ]),
    xAxis.ticks.map(([value, text]) => label({ x: x(value), y: height - bottom + 16 }, text)),
    label({ x: (left + width - right) / 2, y: height - 5 }, shortText(xAxis.title, 40)),
    label({ transform: `translate(10 ${(top + height - bottom) / 2}) rotate(-90)` }, yAxis.title));

  const hasKey = series.length > 1;
  const marks = series.map(({ name, points }, i) => {
    const line = (path) => svg("polyline", { class: "line", points: path, "stroke-dasharray": ["none", "6 3", "2 2", "8 2 2 2", "4 5"][i % 5] });
    const [keyX, keyY] = [10 + (i % 3) * 90, height + 10 + Math.floor(i / 3) * 15];
    return svg("g", { style: `color: var(--series-${i % 5})` },
      name ? line(points.map((point) => `${x(point.x)},${y(point.y)}`).join(" ")) : [],
      points.map((point) => {
        if (point.y === null) {
          return label({ class: "axis", x: x(point.x), y: height - bottom + 4, "font-size": 14 }, ["×", svg("title", {}, point.tip)]);
        }
        const centre = { cx: x(point.x), cy: y(point.y) };
        return [
          svg("circle", { class: "dot", r: name ? 2.2 : 3, ...centre }, svg("title", {}, point.tip)),
          point.ringed ? svg("circle", { class: "ring", r: 6, ...centre }) : [],
        ];
      }),
      hasKey ? [line(`${keyX},${keyY} ${keyX + 22},${keyY}`), svg("text", { x: keyX + 26, y: keyY + 4 }, name)] : []);
  });
  return figure(caption, picture(width, height + (hasKey ? 5 + Math.ceil(series.length / 3) * 15 : 0), caption, axes, marks));
}

/** F1 and loss of each task's labellers, a line per seed. */
function curvePlots(labellers) {
  return [...new Set(labellers.map((labeller) => labeller.task))].flatMap((task) =>
    [["f1", "develop F1"], ["loss", "training loss"]].flatMap(([measure, title]) => {
      const series = labellers.filter((labeller) => labeller.task === task).map(({ name, curve, chosen_step }) => ({
        name,
        points: curve.filter((point) => point[measure] !== null).map((point) => ({
          x: point.step,
          y: point[measure],
          ringed: point.step === chosen_step,
          tip: `${name}, step ${point.step}: ${point[measure].toFixed(3)}`,
        })),
      }));
      const points = series.flatMap((one) => one.points);
      if (points.length === 0) return [];
      const axis = (name, key) => linearAxis(name, [0, ...points.map((point) => point[key])]);
      return plot(`${task}: ${title}`, axis("step", "x"), axis(title, "y"), series);
    }));
}

function importancePlot(parameters) {
  const bars = parameters.map(({ key, share }, i) =>
    svg("g", { transform: `translate(0 ${i * 34})` },
      svg("text", { y: 18 }, shortText(key, 44)),
      svg("rect", { class: "dot", style: "color: var(--series-0)", y: 23, height: 10, width: 1 + share * 240 }),
      svg("text", { x: share * 240 + 6, y: 32 }, share.toFixed(2))));
  const description = parameters.map(({ key, share }) => `${key} ${share.toFixed(2)}`).join(", ");
  return figure("importance", picture(PLOT.width, parameters.length * 34 + 8, description, bars));
}

/** The trials come best first. */
function sweepPlots({ metric, parameters, importance, trials }) {
  const scored = trials.filter((trial) => trial.score !== null);
  if (scored.length === 0) return [];
  const scatters = parameters.map((key) => {
    const points = trials.map((trial, i) => ({
      x: trial.values[key],
      y: trial.score,
      ringed: i === 0,
      tip: `trial ${trial.trial}: ${trial.values[key]}, ${trial.score?.toFixed(3) ?? trial.status}`,
    }));
    const scoreAxis = linearAxis(`develop F1, ${metric}`, scored.map((trial) => trial.score));
    return plot(key, parameterAxis(key, points.map((point) => point.x)), scoreAxis, [{ points }]);
  });
  return importance.length > 0 ? [importancePlot(importance), ...scatters] : scatters;
}
