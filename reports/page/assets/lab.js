
// The figure of the laboratory: regret against the horizon, on logarithmic scales.

figure("growth", (box, width) => {
  plots.clear();
  const lines = shownStrategies().reverse().flatMap((strategy) => {
    const [regret, bound] = ["regret", "bound"].map((name) => series(`${strategy.index}-${name}`, Math.log10));
    const reading = (i) => powerOfTen(regret[i], 3) + (bound[i] === null ? "" : ` ≤ ${powerOfTen(bound[i], 3)}`);
    return [
      { ...look(strategy), label: `${strategy.label} bound`, values: bound, dash: [1.5, 3], aside: true },
      { ...look(strategy), values: regret, reading, width: 2 },
    ];
  }).filter((line) => line.values.some((value) => value !== null));
  if (lines.length === 0) return nothingToDraw(box, "No strategy shown has a regret above zero.");
  const x = { positions: data.horizons.map(Math.log10), ticks: logTicks, text: (power) => `${Math.round(10 ** power).toLocaleString("en")} rounds` };
  const drawn = linePlot(box, { width, height: Math.min(500, Math.max(0.45 * width, 300)), x, y: { ticks: logTicks, text: powerOfTen }, lines, points: true });
  plots.set("growth", drawn.plot);
  return drawn;
});
startDrawing();
