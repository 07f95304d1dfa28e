
// The figures of a run.

const plainAxis = { ticks: linearTicks(), text: (value) => plain(value, 3) };

function historyFigure(name, height, y, convert) {
  strategyFigure(name, height, (chosen) => ({
    x: timeAxis(data.closes), y, options: zoomable, lines: chosen.map((strategy) => lineOf(strategy, name, convert)),
  }));
}

// The chart of anytime regret opens on the strategy with the lowest bound.
const finalBound = (strategy) => valuesOf(strategy, "bound").findLast((bound) => bound !== null);
const guaranteed = strategies.filter((strategy) => finalBound(strategy) !== undefined).sort((a, b) => finalBound(a) - finalBound(b));
const anytimeChoice = element("select", { ariaLabel: "Strategy", onchange: redraw, hidden: guaranteed.length === 0 },
  ...guaranteed.map((strategy) => element("option", { value: strategy.index }, strategy.label)), element("option", { value: "" }, "All shown"));

// Where a bound is many times the regret, the scale turns logarithmic to show both.
function anytimeChart(chosen) {
  const learners = anytimeChoice.value ? [strategies[anytimeChoice.value]] : chosen.filter((strategy) => !strategy.hindsight);
  const finalRegrets = learners.map((strategy) => Math.abs(valuesOf(strategy, "anytime").at(-1))).sort((a, b) => a - b);
  const unit = 10 ** Math.floor(Math.log10(Math.max(finalRegrets[finalRegrets.length >> 1] ?? 1, 1e-4)));
  const dwarfed = learners.some((strategy) => finalBound(strategy) > 10 * finalRegrets.at(-1));
  const place = (values) => (dwarfed ? values.map((value) => value && Math.asinh(value / unit)) : values);
  const lines = learners.flatMap((strategy) => {
    const regret = valuesOf(strategy, "anytime"), bound = valuesOf(strategy, "bound");
    const reading = (i) => plain(regret[i], 3) + (bound[i] === null ? "" : ` ≤ ${plain(bound[i], 3)}`);
    return [
      { ...look(strategy), label: `${strategy.label} bound`, values: place(bound), dash: [1.5, 3], aside: true },
      { ...look(strategy), values: place(regret), reading },
    ];
  });
  return { x: timeAxis(data.checkpoints), y: dwarfed ? { ticks: signedLogTicks(unit) } : plainAxis, options: zoomable, lines };
}

function drawYears(box, width) {
  if (shown.size === 0) return nothingToDraw(box, "Switch on a strategy to see it here.");
  const rows = shownStrategies().map((strategy) => ({ label: strategy.label, values: valuesOf(strategy, "years", (log) => Math.max(log, -1e9)) }));
  const sizes = rows.flatMap((row) => row.values).map(Math.abs).sort((a, b) => a - b);
  const large = Math.max(3 * sizes[sizes.length >> 1], 0.01);
  const inPercent = (log, digits) => (log > 30 ? powerOfTen(inPowersOfTen(log) + 2) : plain(100 * Math.expm1(log), digits));
  const text = (log) => (log > 4.6 ? inPercent(log, 2) : (100 * Math.expm1(log)).toFixed(large < 0.2 && Math.abs(log) < 0.7 ? 1 : 0).replace(/^-([0.]+)$/, "$1"));
  heatMap(box, {
    width, rows, text, columns: data.years.labels, heat: (log) => Math.tanh(log / large),
    reading: (row, year, log) => `${row.label}, ${data.years.perColumn > 1 ? "from" : "in"} ${data.dated ? "" : "year "}${year}: ${inPercent(log, 4)}%`,
  });
}

function sizesChart(chosen) {
  const lines = chosen.map((strategy) => lineOf(strategy, "sizes", inPowersOfTen));
  const floor = Math.min(0, ...lines.map((line) => line.values[0])) - 1;
  return { x: { positions: data.sizes.map(Math.log10), ...wealthAxis }, y: { ...wealthAxis, floor }, points: true, lines };
}

if (!data.thinned) {
  const best = series(`${strategies.length - 1}-wealth`);
  for (const strategy of strategies) {
    strategy.regret = series(`${strategy.index}-wealth`).map((log, i) => (log === null || best[i] === null ? null : best[i] - log));
  }
}

historyFigure("wealth", 400, wealthAxis, inPowersOfTen);
historyFigure("regret", 300, plainAxis);
strategyFigure("anytime", 300, anytimeChart, anytimeChoice);
historyFigure("drawdown", 260, { ticks: linearTicks(percent), text: percent, ceiling: 0 });
historyFigure("sharpe", 260, plainAxis);
figure("years", drawYears);
strategyFigure("fees", 340, feesChart);
if (data.sizes) strategyFigure("sizes", 340, sizesChart);
figure("weights", drawWeights, weightsChoice);
figure("bcrp", (box, width) => barChart(box, { width, bars: data.bcrp, colour: theme("muted"), text: percent }));
startDrawing();
