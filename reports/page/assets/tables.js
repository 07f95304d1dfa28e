
// Sorting and tabs.

// sortBy sorts each group of rows by itself. Cells without a figure come last either way.
function sortBy(heading) {
  const column = heading.cellIndex;
  const descending = heading.ariaSort ? heading.ariaSort === "ascending" : column > 0;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = descending ? "descending" : "ascending";

  const sign = descending ? -1 : 1;
  const compare = (a, b) => {
    if (column === 0) return sign * a.textContent.localeCompare(b.textContent, "en", { numeric: true });
    if (!a.dataset.key || !b.dataset.key) return !a.dataset.key - !b.dataset.key;
    return sign * (a.dataset.key - b.dataset.key);
  };
  for (const group of heading.closest("table").tBodies) {
    group.append(...[...group.querySelectorAll("tr:not(.heading)")].sort((a, b) => compare(a.cells[column], b.cells[column])));
  }
}

for (const heading of document.querySelectorAll(".sortable th[scope=col]")) heading.onclick = () => sortBy(heading);

for (const section of document.querySelectorAll(".tabbed")) {
  const panels = [...section.querySelectorAll(".panel")];
  const choose = (chosen) => panels.forEach((panel, i) => {
    tabs[i].ariaPressed = panel.classList.toggle("chosen", panel === chosen);
  });
  const tabs = panels.map((panel) => button(panel.querySelector("h3").textContent, () => choose(panel)));
  panels[0].before(element("div", { className: "tabs" }, ...tabs));
  choose(panels[0]);
}
