
// The strategies: their looks, and the switches that show and hide them.

const strategies = (data.strategies ?? []).map((strategy, index) => ({ ...strategy, index }));
const ranked = [...strategies].sort((a, b) => a.rank - b.rank);
const colourCount = theme("lines").split(" ").length;
const crowded = strategies.filter((strategy) => !strategy.hindsight).length > colourCount;
const dashes = [[], [7, 3], [3, 2], [9, 2, 2, 2], [12, 4], [5, 2, 2, 2, 2, 2]];

// Of more strategies than colours, the best get the solid lines and are the ones shown at first.
function look({ label, hindsight, index, rank }) {
  if (hindsight) return { label, colour: theme(label === "bcrp" ? "ink" : "muted"), dash: { bcrp: [5, 2], "best-stock": [2, 2] }[label] ?? [9, 2, 2, 2], width: 1 };
  const turn = crowded ? rank : index;
  return { label, colour: palette("lines", turn % colourCount), dash: dashes[Math.floor(turn / colourCount) % dashes.length] };
}

const leading = ({ priority, rank, benchmark, hindsight }) =>
  priority ? priority !== "never" : !crowded || rank < colourCount || benchmark || hindsight;
const shown = new Set(strategies.filter(leading));

// plots holds the line charts now on the page, by the id of their figure.
const plots = new Map();

function highlight(strategy) {
  for (const plot of plots.values()) {
    const index = plot.series.findLastIndex((line, i) => i > 0 && line.label === strategy?.label);
    plot.setSeries(index > 0 ? index : null, { focus: true });
  }
}

const onSwitch = [];

function show(wanted) {
  const chosen = strategies.filter(wanted);
  shown.clear();
  chosen.forEach((strategy) => shown.add(strategy));
  onSwitch.forEach((listener) => listener());
  redraw();
}

const switchOrder = [...ranked].sort((a, b) => leading(b) - leading(a));
const switches = switchOrder.map((strategy) => {
  const toggle = () => show((other) => shown.has(other) !== (other === strategy));
  const made = button(element("span", {}, strategy.label), toggle, {
    title: strategy.label,
    onpointerenter: (event) => event.pointerType === "mouse" && highlight(strategy),
    onpointerleave: () => highlight(null),
  });
  made.dataset.strategy = strategy.index;
  return made;
});
document.getElementById("switches")?.append(...switches);

// The search hides the other switches, and Enter shows the strategies that are left.
const matches = (strategy) => strategy.label.toLowerCase().includes(search.value.trim().toLowerCase());
const search = element("input", {
  type: "search", placeholder: "Search", ariaLabel: "Search the strategies; Enter shows only those found",
  oninput: () => switchOrder.forEach((strategy, i) => (switches[i].hidden = !matches(strategy))),
  onkeydown(event) { // which must not return false, or the key is cancelled
    if (event.key === "Enter") show(matches);
  },
});
document.getElementById("choice")?.append(
  button("All", () => show(() => true), { id: "show-all" }),
  button("None", () => show(() => false), { id: "show-none" }),
  ...(crowded ? [button("Default", () => show(leading), { id: "show-default" }), search] : []),
);

function paintStrategies() {
  if (strategies.length === 0) return;
  switchOrder.forEach((strategy, i) => (switches[i].ariaPressed = shown.has(strategy)));
  const looks = strategies.map(look);
  for (const name of document.querySelectorAll("[data-strategy]")) {
    name.querySelector(".swatch")?.remove();
    name.prepend(swatch(looks[name.dataset.strategy]));
  }
}
