
// The chart of one strategy's weights.

const weightsChoice = element("select", { ariaLabel: "Strategy", onchange: redraw },
  ...ranked.filter((strategy) => !strategy.reference).map((strategy) => element("option", { value: strategy.index }, strategy.label)));

function drawWeights(box, width) {
  const strategy = strategies[weightsChoice.value];
  const positions = [data.closes[0], ...data.checkpoints];
  let below = positions.map(() => 0);
  const layer = (label, colour, weights) => {
    below = below.map((sum, i) => sum + weights[i]);
    return { label, colour, filled: true, values: below, reading: (i) => `${(100 * weights[i]).toFixed(1)}%` };
  };
  const layers = strategy.assets.map((asset, k) => {
    const weights = series(`${strategy.index}-weight${k}`);
    return layer(asset, palette("fills", k), [weights[0], ...weights]);
  });
  const rest = below.map((sum) => Math.max(1 - sum, 0));
  const most = Math.max(...below);
  const spreadThin = most > 0 && most < 0.3; // the rest would dwarf the named assets
  if (!spreadThin && rest.some((weight) => weight > 1e-4)) layers.push(layer("other assets or cash", theme("rule"), rest));

  // Each layer is filled down to 0, so the highest is drawn first.
  const y = { ticks: linearTicks(percent), range: [0, spreadThin ? 1.1 * most : 1] };
  return { ...linePlot(box, { width, height: 300, x: timeAxis(positions), y, lines: layers.reverse(), options: zoomable }), subject: strategy.label };
}
