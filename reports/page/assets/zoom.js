
// The stretch of time that all charts show, and their shared cursor.

const closes = data.closes ?? [0, 1];
const wholeTime = [closes[0], closes.at(-1)];
const timeRange = [...wholeTime];

// zoomTo keeps within the history, and to a few points at least.
function zoomTo(from, to) {
  const [start, end] = wholeTime;
  const span = Math.min(Math.max(to - from, (3 * (end - start)) / closes.length), end - start);
  timeRange[0] = Math.max(Math.min((from + to - span) / 2, end - span), start);
  timeRange[1] = timeRange[0] + span;
  for (const plot of uPlot.sync("time").plots) plot.setScale("x", { min: timeRange[0], max: timeRange[1] });
  updateZoomButtons();
}

// zoomable holds the options of a chart over time.
const zoomable = {
  scales: { x: { range: () => [...timeRange] } },
  cursor: {
    drag: { x: true, dist: 4 },
    sync: { key: "time", filters: { pub: (event) => event === "mousemove" || event === "mouseleave" } },
    bind: { dblclick: () => () => zoomTo(...wholeTime) },
  },
  plugins: [{
    hooks: {
      setSelect(plot) {
        const { left, width } = plot.select;
        if (width > 0) zoomTo(plot.posToVal(left, "x"), plot.posToVal(left + width, "x"));
        plot.setSelect({ width: 0 }, false);
      },
    },
  }],
};

// zoomButton moves each end of the range by a share of its length.
function zoomButton(text, ariaLabel, startBy, endBy) {
  return button(text, () => {
    const [from, to] = timeRange;
    zoomTo(from + startBy * (to - from), to + endBy * (to - from));
  }, { ariaLabel, title: ariaLabel });
}

const zoomedOnly = [
  zoomButton("−", "Zoom out", -0.5, 0.5), zoomButton("←", "Earlier", -0.5, -0.5), zoomButton("→", "Later", 0.5, 0.5),
  button("Reset", () => zoomTo(...wholeTime), { id: "zoom-reset" }),
];

function updateZoomButtons() {
  for (const control of zoomedOnly) control.disabled = timeRange[1] - timeRange[0] >= wholeTime[1] - wholeTime[0];
}

document.getElementById("zoom")?.append(zoomButton("+", "Zoom in", 0.25, -0.25), ...zoomedOnly);
updateZoomButtons();
