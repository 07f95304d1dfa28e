// The figures of a sweep: a heat map for each pair of parameters, and a curve for each one.

const measures = [
  data.percent
    ? { name: "measure", title: data.measure, ticks: linearTicks(percent), text: percent, brief: (value) => `${(100 * value).toFixed(1)}%` }
    : { name: "measure", title: data.measure, ticks: linearTicks(), text: (value) => plain(value, 3), brief: (value) => value.toFixed(2) },
  { name: "wealth", title: "Final wealth", ticks: logTicks, text: powerOfTen, brief: (power) => powerOfTen(power, 3) },
];
let measure = measures[data.wealthFirst ? 1 : 0];

const valuesOf = (surface, statistic) => series(`${surface.id}-${measure.name}-${statistic}`);
const briefly = (label) => (Number.isNaN(Number(label)) ? label : plain(Number(label), 3));

function drawMap(surface, box, width) {
  const [across, down] = surface.axes, values = valuesOf(surface, "mean");
  const sorted = values.filter((value) => value !== null).sort((a, b) => a - b);
  if (sorted.length === 0) return nothingToDraw(box, "Not defined for these settings.");
  const median = sorted[sorted.length >> 1];
  const reach = (value) => Math.max(value < median ? median - sorted[0] : sorted.at(-1) - median, 1e-6);
  const sign = measure.name === "wealth" ? 1 : data.sign, size = across.labels.length;
  heatMap(box, {
    width, columns: across.labels.map(briefly), text: measure.brief, heat: (value) => sign * (value - median) / reach(value),
    rows: down.labels.map((label, r) => ({ label: `${down.name} ${briefly(label)}`, values: values.slice(r * size, (r + 1) * size) })),
    reading: (row, column, value) => `${row.label}, ${across.name} ${column}: ${measure.text(value)}`,
  });
  return { subject: measure.title };
}

// Values stand evenly along the axis, however they are spaced.
function drawCurve(surface, box, width) {
  const [{ name, labels }] = surface.axes;
  const lines = (surface.gathered ? ["lowest", "mean", "highest"] : ["highest"]).map((statistic, i) => ({
    label: surface.gathered ? statistic : measure.title, values: valuesOf(surface, statistic), colour: palette("lines", [1, 0, 2][surface.gathered ? i : 1]),
  })).filter((line) => line.values.some((value) => value !== null));
  if (lines.length === 0) return nothingToDraw(box, "Not defined for these settings.");
  const x = {
    positions: labels.map((_, i) => i), text: (i) => `${name} ${labels[i]}`,
    ticks: (from, to, count) => evenly(from, to, count, 1).filter((i) => i in labels).map((i) => [i, briefly(labels[i])]),
  };
  return { ...linePlot(box, { width, height: 280, x, y: measure, lines, points: labels.length <= 40 }), subject: measure.title };
}

const choices = measures.map((choice) => button(choice.title, () => {
  measure = choice;
  choices.forEach((other, i) => (other.ariaPressed = measures[i] === choice));
  redraw();
}, { ariaPressed: choice === measure }));
document.getElementById("measures")?.append(...choices);

for (const surface of [data.heatMaps ?? [], data.curves ?? []].flat()) figure(surface.id, (box, width) => (surface.axes.length > 1 ? drawMap : drawCurve)(surface, box, width));
startDrawing();
