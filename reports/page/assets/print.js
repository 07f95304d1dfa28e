
// Printing: nothing on the page may be lost to the paper's edge.

// splitWide follows a table that is wider than the paper by parts that fit, each with the labels. Only those are printed.
function splitWide(holder) {
  const table = holder.querySelector("table"), room = holder.clientWidth;
  if (table.offsetWidth <= room + 1) return;
  const [labels, ...widths] = [...[...table.tHead.rows].at(-1).cells].map((cell) => cell.offsetWidth + 1);
  const places = flow(widths, room - labels, (width) => width);
  const parts = Array.from({ length: places.at(-1).row + 1 }, (_, part) => {
    const copy = table.cloneNode(true);
    for (const row of copy.querySelectorAll("tr:not(.title, .heading)")) {
      [...row.cells].slice(1).forEach((cell, column) => places[column].row !== part && cell.remove());
    }
    if (part > 0) copy.querySelector(".title th")?.append(", continued");
    return element("div", { className: "scroll part" }, copy);
  });
  holder.classList.add("split");
  holder.after(...parts);
}

function setPrinting(on) {
  for (const name of ["printing", "light"]) root.classList.toggle(name, on);
  for (const details of document.querySelectorAll("details")) details.open = on;
  for (const part of document.querySelectorAll(".scroll.part")) part.remove();
  for (const holder of document.querySelectorAll(".scroll")) {
    holder.classList.remove("split");
    if (on) splitWide(holder);
  }
  redraw();
}

addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));
