// Charts with a line for each strategy that is shown.

const inPowersOfTen = (log) => log / Math.LN10;
const wealthAxis = { ticks: logTicks, text: powerOfTen };

// valuesOf unpacks one of a strategy's series, once.
const valuesOf = (strategy, name, convert) => (strategy[name] ??= series(`${strategy.index}-${name}`, convert));
const lineOf = (strategy, name, convert) => ({ ...look(strategy), values: valuesOf(strategy, name, convert) });
const isDrawable = (line) => line.values.some((value) => value !== null);

// strategyFigure draws the lines that chart returns for the strategies shown, with the best on top.
function strategyFigure(id, height, chart, ...controls) {
  figure(id, (box, width) => {
    plots.delete(id);
    if (shown.size === 0) return nothingToDraw(box, "Switch on a strategy to see it here.");
    const { lines, ...rest } = chart(shownStrategies().reverse());
    if (!lines.some(isDrawable)) return nothingToDraw(box, "Not defined for the strategies shown, or for so short a history.");
    const drawn = linePlot(box, { width, height: Math.min(height, Math.max(0.42 * width, 270)), lines: lines.filter(isDrawable), ...rest });
    plots.set(id, drawn.plot);
    return drawn;
  }, ...controls);
}

// A strategy that fees wipe out leaves by the bottom of the chart, rather than flatten all the others.
function feesChart(chosen, name = "fees") {
  const basisPoints = (fee) => `${plain(1e4 * fee)} bp`;
  const lines = chosen.map((strategy) => lineOf(strategy, name, inPowersOfTen)).filter(isDrawable);
  const floor = Math.min(0, ...lines.map((line) => line.values[0])) - 1;
  return { x: { positions: data.fees, ticks: linearTicks(basisPoints), text: basisPoints }, y: { ...wealthAxis, floor }, points: true, lines };
}

