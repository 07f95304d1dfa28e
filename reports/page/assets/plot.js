
// Lines and stacks, on uPlot.

const mostReadings = 14;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const valueText = (y, value) => (Math.abs(value) === Infinity ? "total loss" : y.text(value));

function drawLines(box, { lines, ...rest }) {
  const all = lines.toReversed().flatMap(({ colour = 0, bound, notes, ...line }) => { // the best goes on top
    const own = { ...line, colour: line.strategy >= 0 || line.guide ? colour : palette("lines", colour) };
    const reading = (i) => valueText(rest.y, own.values[i]) + (Number.isFinite(bound[i]) ? ` ≤ ${rest.y.text(bound[i])}` : "");
    const note = (i) => notes?.findLast(({ from }) => from <= i).text;
    return [{ ...own, label: `${own.label} bound`, values: bound, dash: [1.5, 3] }, { ...own, reading: line.guide ? undefined : reading, note }];
  });
  return linePlot(box, { ...rest, lines: all.filter((line) => line.values.some((value) => !Number.isNaN(value))) });
}

// Positive values pile up above 0, and negative ones below it. Each layer is filled to 0, so the outermost is drawn first.
function drawStack(box, { lines, ...rest }) {
  const edges = new Map([1, -1].map((sign) => [sign, lines[0].values.map(() => 0)]));
  const layers = lines.flatMap(({ label, colour = 0, values }) => {
    const signs = [1, -1].filter((sign) => values.some((value) => sign * value > 0));
    return signs.map((sign) => {
      edges.set(sign, edges.get(sign).map((sum, i) => (sign * values[i] > 0 ? sum + values[i] : sum)));
      return {
        label, filled: true, values: edges.get(sign), repeated: sign !== signs[0],
        colour: colour < 0 ? theme(["rule", "shade"][-1 - colour]) : palette("fills", colour),
        reading: (i) => sign * values[i] >= 5e-5 && rest.y.text(values[i]),
      };
    });
  });
  const marks = rest.y.floor < 0 ? [{ label: "", at: 0, solid: true }] : [];
  return linePlot(box, { ...rest, view: { marks }, lines: layers.reverse(), stacked: true });
}

// linePlot draws lines, each with a label, a look and values. Those with a reading(index) are in the tooltip.
function linePlot(box, { chart, view: { marks = [], events = [] }, width, x, y, lines, stacked }) {
  const height = clamp(0.36 * width, 300, chart.noisy ? 300 : 430);
  const named = lines.filter((line) => !line.faint), faint = lines.filter((line) => line.faint).toReversed();
  const legend = named.toReversed().filter((line) => !line.repeated);
  const points = x.positions.length <= 40 && !stacked && (x.scale !== "time" || x.positions.length === 1);
  const labelled = width > 480 && named.length * 14 <= height - 60 && !stacked;
  const labelWidth = labelled ? Math.min(widest(canvas(1, 1), named.map((line) => line.label)), width / 5) : 0;
  const levels = marks.filter((mark) => !mark.upright).map((mark) => mark.at);
  const tickSpacing = stacked && y.floor < 0 ? 28 : 48; // so that a small short side has a tick too
  let index = stacked ? 0 : -1;

  const plot = new uPlot(uPlot.assign({
    width, height,
    padding: [10, labelled ? Math.max(labelWidth + 22, 36) : 36, 0, 0],
    legend: { show: false },
    focus: { alpha: 0.15 },
    cursor: { y: false, drag: { x: false, setScale: false }, points: stacked ? { show: false } : { size: 6 } },
    scales: {
      x: { time: false, ...(x.scale === "category" && { range: () => [-0.5, x.positions.length - 0.5] }) },
      y: { range: (_, low, high) => (stacked ? [y.floor, y.ceiling] : paddedRange([low, high, ...levels].filter(Number.isFinite), y)) },
    },
    axes: [
      { ...axis(x, (plot) => plot.bbox.width / uPlot.pxRatio / 90), size: 24 },
      { ...axis(y, () => height / tickSpacing), size: (_, texts) => Math.max(widest(canvas(1, 1), texts ?? []) + 10, 40) },
    ],
    series: [{}, ...lines.map((line) => ({
      auto: !line.faint, spanGaps: line.spansGaps, label: line.label, stroke: line.colour, dash: line.dash?.map((length) => length * uPlot.pxRatio),
      width: stacked ? 0 : line.width ?? (x.positions.length > 2 * width ? 1 : 1.5), points: { show: points && !line.guide && !line.faint, size: 5, fill: line.colour },
      ...(stacked && { fill: line.colour, paths: uPlot.paths.stepped({ align: -1 }) }),
    }))],
    hooks: {
      draw: [(plot) => annotate(plot, named, marks, events, labelWidth)],
      setCursor: [(plot) => plot.over.matches(":hover") && point(plot)],
    },
  }, x.scale === "time" && data.closes ? zoomable : {}), [x.positions, ...lines.map((line) => line.values.map((value) => (Number.isFinite(value) ? value : null)))], box);

  // A step of a stack ends at its position, so the pointer is over the one after the last that it has passed.
  function point({ cursor: { idx, left, top } }) {
    if (idx === null || left < 0) return hideTooltip();
    index = stacked ? clamp(idx + (plot.posToVal(left, "x") > x.positions[idx]), 1, x.positions.length - 1) : idx;
    showReadings(plot, x.name(index), lines, index, left, top);
  }
  function move(right) {
    const { min, max } = plot.scales.x;
    const first = Math.max(x.positions.findIndex((at) => at >= min), stacked ? 1 : 0);
    index = clamp(index + right, first, Math.max(x.positions.findLastIndex((at) => at <= max), first));
    const left = clamp(plot.valToPos(x.positions[index], "x"), 0, plot.over.clientWidth), read = index;
    plot.setCursor({ left, top: 0 });
    showReadings(plot, x.name((index = read)), lines, read, left, 0);
  }
  plot.over.addEventListener("mouseleave", hideTooltip);
  if (!labelled) box.append(legendOf(legend));
  if (faint.length > 0) {
    box.append(element("p", { className: "note" }, `In light grey, as far as the axis reaches: ${faint.map((line) => line.label).join(", ")}.`));
  }
  return { plot, legend: labelled ? [] : legend, move };
}

function legendOf(lines) {
  const entry = (line) => element("span", { className: line.filled ? "filled" : "" }, swatch(line), ...breakable(line.label));
  return element("div", { className: "legend" }, ...lines.map(entry));
}

function axis({ title, ticks }, count) {
  const font = `12px ${theme("font")}`;
  let texts;
  return {
    stroke: theme("muted"), font, gap: 6, label: title, labelFont: font, labelSize: 18,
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

// paddedRange leaves room around some values, and does not magnify the rounding of equal ones.
function paddedRange(values, { floor = -Infinity, ceiling = Infinity }) {
  const high = values.length > 0 ? Math.max(...values) : 0, low = clamp(Math.min(...values), floor, high);
  const flat = high - low < 1e-6 * Math.max(1, Math.abs(high));
  const room = flat ? Math.max(0.01, 1e-3 * Math.abs(high)) : 0.04 * (high - low);
  return [low - room, Math.min(high + room, ceiling)];
}

// showReadings lists the values at an index, from the highest down. Of too many, it keeps those nearest the pointer.
function showReadings(plot, heading, lines, index, left, top) {
  const place = (line) => clamp(plot.valToPos(clamp(line.values[index], -1e30, 1e30), "y"), -1, plot.height);
  const read = lines.filter((line) => !Number.isNaN(line.values[index]) && line.reading?.(index));
  const rows = read.sort((a, b) => Math.abs(place(a) - top) - Math.abs(place(b) - top)).slice(0, mostReadings)
    .sort((a, b) => b.values[index] - a.values[index])
    .flatMap((line) => [
      element("div", { className: "reading" }, swatch(line), line.label, element("b", {}, line.reading(index))),
      element("div", { className: "note" }, line.note?.(index) ?? ""),
    ]);
  const box = plot.over.getBoundingClientRect();
  showTooltip(box.left + left, box.top + top, element("strong", {}, heading), ...rows, read.length > mostReadings ? `and ${read.length - mostReadings} more` : "");
}
