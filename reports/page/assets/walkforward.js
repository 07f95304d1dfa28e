// The figure of a walk-forward: its wealth beside the benchmark's, with the setting in use.

figure("walk-forward", (box, width) => {
  const [own, benchmark] = ["walk-forward", "benchmark"].map((name) => series(name, (log) => log / Math.LN10));
  const lines = [
    { label: data.benchmark, colour: theme("muted"), values: benchmark },
    { label: "walk-forward", colour: palette("lines", 0), values: own, reading: (i) => `${powerOfTen(own[i])}, ${data.settings[data.inUse[i]]}` },
  ];
  return linePlot(box, { width, height: 340, x: timeAxis(data.closes), y: { ticks: logTicks, text: powerOfTen }, options: zoomable, lines });
}, document.getElementById("zoom"));
