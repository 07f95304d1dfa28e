
// Line charts, on uPlot.

const mostReadings = 14;

// linePlot draws lines, each with a label, colour, dash and values, into a box. x and y give the ticks and
// the text of a value; x also has the positions, and y may have a range, floor or ceiling.
// A line may be aside (left out of tooltips) or filled, and may have its own reading(index).
// options go to uPlot.
function linePlot(box, { width, height, x, y, lines, points = false, options = {} }) {
  const legend = lines.toReversed(); // the last is drawn on top
  const filled = lines.some((line) => line.filled);
  const ruler = canvas(1, 1);
  const labelled = width > 480 && lines.length * 14 <= height - 40 && !filled;
  const labelWidth = labelled ? Math.min(widest(ruler, lines.map((line) => line.label)), width / 5) : 0;

  const plot = new uPlot(uPlot.assign({
    width, height,
    padding: [10, labelled ? Math.max(labelWidth + 22, 36) : 36, 0, 0],
    legend: { show: false },
    focus: { alpha: 0.15 },
    cursor: { y: false, drag: { x: false, setScale: false }, points: filled ? { show: false } : { size: 6 } },
    scales: { x: { time: false }, y: { range: (_, low, high) => y.range ?? paddedRange(low, high, y) } },
    axes: [
      { ...axis(x.ticks, (plot) => plot.bbox.width / uPlot.pxRatio / 90), size: 28 },
      { ...axis(y.ticks, () => height / 44), size: (_, texts) => Math.max(widest(ruler, texts ?? []) + 10, 46) },
    ],
    series: [{}, ...lines.map((line) => ({
      label: line.label, stroke: line.colour, dash: line.dash?.map((length) => length * uPlot.pxRatio),
      width: line.filled ? 0 : line.width ?? (x.positions.length > 2 * width ? 1 : 1.5), fill: line.filled ? line.colour : undefined,
      points: { show: points || x.positions.length === 1, size: 5, fill: line.colour },
      ...(line.filled && { paths: uPlot.paths.stepped({ align: -1 }) }),
    }))],
    hooks: {
      draw: labelled ? [(plot) => labelEnds(plot, lines, labelWidth)] : [],
      setCursor: [(plot) => plot.over.matches(":hover") && showReadings(plot, x, y, lines)],
    },
  }, options), [x.positions, ...lines.map((line) => line.values)], box);
  plot.over.addEventListener("mouseleave", hideTooltip);
  if (!labelled) box.append(legendOf(legend));
  return { plot, legend };
}

function legendOf(lines) {
  const entry = (line) => element("span", { className: line.filled ? "filled" : "" }, swatch(line), line.label);
  return element("div", { className: "legend" }, ...lines.map(entry));
}

function axis(ticks, count) {
  let texts;
  return {
    stroke: theme("muted"), font: `12px ${theme("font")}`, gap: 6,
    grid: { stroke: theme("grid"), width: 1 }, ticks: { show: false },
    incrs: [1e15], // unused, but uPlot draws no axis unless a step fits
    splits: (plot, _, from, to) => {
      const pairs = ticks(from, to, Math.max(count(plot), 2));
      texts = pairs.map(([, text]) => text);
      return pairs.map(([position]) => position);
    },
    values: () => texts,
  };
}

// paddedRange leaves room around the lines, and does not magnify the rounding of a flat one.
function paddedRange(least, high, { floor = -Infinity, ceiling = Infinity }) {
  const low = Math.max(least, floor);
  const flat = high - low < 1e-6 * Math.max(1, Math.abs(high));
  const room = flat ? Math.max(0.01, 1e-3 * Math.abs(high)) : 0.04 * (high - low);
  return [low - room, Math.min(high + room, ceiling)];
}

// labelEnds names each line where it ends, so that colour is never the only way to tell them apart.
function labelEnds(plot, lines, width) {
  const ratio = uPlot.pxRatio, gap = 14;
  const [top, bottom, right] = [plot.bbox.top, plot.bbox.top + plot.bbox.height, plot.bbox.left + plot.bbox.width].map((at) => at / ratio);
  const last = plot.series[0].idxs[1];
  const labels = lines.map((line) => {
    const value = line.values[last];
    const end = value === null ? bottom : top + plot.valToPos(value, "y");
    return { line, end, y: end, ends: value !== null && end <= bottom + 1 };
  }).sort((a, b) => a.end - b.end);
  labels.reduce((above, label) => (label.y = Math.max(label.y, above + gap)), top - gap);
  labels.reduceRight((below, label) => (label.y = Math.min(label.y, below - gap)), bottom + gap - 4);

  const pen = plot.ctx;
  pen.save();
  pen.scale(ratio, ratio);
  Object.assign(pen, { font: `12px ${theme("font")}`, textAlign: "left", textBaseline: "middle", fillStyle: theme("ink") });
  pen.setLineDash([]);
  for (const { line, end, y, ends } of labels) {
    Object.assign(pen, { strokeStyle: line.colour, lineWidth: 0.75 });
    if (ends) pen.stroke(new Path2D(`M${right + 1} ${end}L${right + 10} ${y}`));
    pen.lineWidth = 5;
    pen.stroke(new Path2D(`M${right + 11} ${y}h5`));
    pen.fillText(shorten(pen, line.label, width), right + 20, y);
  }
  pen.restore();
}

// showReadings lists the values under the cursor, from the highest down. Of too many, it keeps the nearest.
function showReadings(plot, x, y, lines) {
  const { idx, left, top } = plot.cursor;
  if (idx === null || left < 0) return hideTooltip();
  const distance = (line) => Math.abs(plot.valToPos(line.values[idx], "y") - top);
  const rows = lines.filter((line) => !line.aside && line.values[idx] !== null)
    .sort((a, b) => distance(a) - distance(b)).slice(0, mostReadings)
    .sort((a, b) => b.values[idx] - a.values[idx])
    .map((line) => element("div", { className: "reading" }, swatch(line), line.label,
      element("b", {}, line.reading?.(idx) ?? y.text(line.values[idx]))));
  const box = plot.over.getBoundingClientRect();
  showTooltip(box.left + left, box.top + top, element("strong", {}, x.text(x.positions[idx])), ...rows);
}
