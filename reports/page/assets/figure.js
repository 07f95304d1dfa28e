
// Figures: drawing each chart into its place, and again when the page changes.

const root = document.documentElement;
const isPrinting = () => root.classList.contains("printing");
const redrawers = [paintStrategies];
function redraw() {
  redrawers.forEach((draw) => draw());
}

// Each is given an empty box and what to draw. It may return the legend of a saved image, a plot to destroy
// before the next drawing, and move(right, down), which takes the tooltip so many values on.
const drawers = { lines: drawLines, stack: drawStack, table: heatMap, map: heatMap, bars: barChart };

// Paper has no switches, so there a chart of lines has the strategies that are switched off too, faintly behind the others.
function linesOf(chart, view) {
  const isOff = (line) => view.switched && !line.guide && !shown.has(strategies[line.strategy]);
  const isFaint = (line) => isOff(line) && shown.size > 0 && chart.kind === "lines";
  const lines = (view.lines ?? []).filter((line) => !isOff(line) || isPrinting());
  const order = (line) => (line.guide ? 1e6 : strategies[line.strategy].rank) + (isFaint(line) ? 2e6 : 0);
  if (view.switched) lines.sort((a, b) => order(a) - order(b));
  return lines.map((line) => ({
    ...line, values: valuesOf(chart, line), bound: unpack(line.bound), counts: unpack(line.counts),
    ...(line.strategy >= 0 && look(strategies[line.strategy])),
    ...(line.guide && { colour: theme("muted"), dash: [10, 4], width: 1 }),
    ...(isFaint(line) && { faint: true, colour: theme("rule"), dash: [], width: 1, bound: [] }),
  }));
}

function drawView(box, chart, view) {
  const lines = linesOf(chart, view);
  if (lines.some((line) => !line.guide && [...line.values, ...line.bound].some(Number.isFinite))) {
    return drawers[chart.kind](box, { chart, view, lines, width: box.clientWidth, x: scaleOf(chart.x), y: scaleOf(view.y) });
  }
  const lost = lines.some((line) => line.values.some((value) => Math.abs(value) === Infinity));
  const reason = lost ? "Every one lost everything." : view.empty ?? "The strategies shown have no such figures.";
  box.append(element("p", { className: "empty" }, view.switched && shown.size === 0 ? "Switch on a strategy to see it here." : reason));
}

const moves = {
  ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1],
  PageUp: [-100, 0], PageDown: [100, 0], Home: [-Infinity, 0], End: [Infinity, 0],
};

function addFigure(chart) {
  const frame = document.getElementById(chart.id);
  const box = frame.appendChild(element("div", { className: "drawing", role: "application", tabIndex: 0, onblur: hideTooltip }));
  const subject = frame.querySelector("h3").appendChild(element("span", { className: chart.views.length > 1 ? "printed" : "" }));
  const choice = element("select", { ariaLabel: `What to show in ${chart.title}`, hidden: chart.views.length < 2, onchange: draw },
    ...chart.views.map((view) => element("option", {}, view.name ?? "")));
  const switched = chart.views.findIndex((view) => view.switched);
  if (switched > 0) { // the other views each have one strategy
    choice.selectedIndex = chart.views.findIndex((view) => view.switched || shown.has(strategies[view.lines[0].strategy]));
    onSwitch.push(() => (choice.selectedIndex = switched));
  }
  let drawn = {};
  const save = button("Save PNG", () => inLight(draw, () => saveImage(fileName(chart, choice.selectedIndex), frame.querySelector("h3").textContent, box, drawn.legend ?? [])),
    { className: "save", ariaLabel: `Save ${chart.title} as an image` });
  frame.querySelector("figcaption").append(element("div", { className: "buttons" }, choice, save));

  box.onkeydown = (event) => {
    if (!moves[event.key] || !drawn.move) return;
    event.preventDefault();
    drawn.move(...moves[event.key].map((step) => (event.shiftKey ? 10 * step : step)));
  };
  function draw() {
    const view = chart.views[choice.selectedIndex];
    subject.textContent = view.name ? `: ${view.name}` : "";
    box.ariaLabel = `${chart.title}${subject.textContent}. The arrow keys read its values.`;
    box.style.minHeight = `${box.offsetHeight}px`; // so that the page does not jump meanwhile
    drawn.plot?.destroy();
    box.replaceChildren();
    drawn = drawView(box, chart, view) ?? {};
    if (drawn.plot) plots.set(chart.id, drawn.plot);
    else plots.delete(chart.id);
    save.disabled = !box.querySelector("canvas");
    queueMicrotask(() => (box.style.minHeight = ""));
  }
  redrawers.push(draw);
}

charts.forEach(addFigure);
redraw();
let drawnWidth = root.clientWidth;
addEventListener("resize", () => {
  if (root.clientWidth !== drawnWidth && !isPrinting()) redraw();
  drawnWidth = root.clientWidth;
});
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
