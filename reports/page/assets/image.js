
// Saving a figure as an image that says what it shows.

// inLight does something with a figure while it is drawn in the light theme, which no frame ever shows.
async function inLight(draw, task) {
  root.classList.add("light");
  draw();
  await null; // uPlot draws in a microtask
  task();
  root.classList.remove("light");
  draw();
}

// flow sets items of some widths in rows, and returns each with its place.
function flow(items, width, widthOf) {
  let x = 0, row = 0;
  return items.map((item) => {
    if (x > 0 && x + widthOf(item) > width) [x, row] = [0, row + 1];
    x += widthOf(item);
    return { item, x: x - widthOf(item), row };
  });
}

// fileName tells the views of a chart apart, as the figures for a paper do.
function fileName({ id, views }, index) {
  const { suffix, name } = views[index];
  return `${id}${suffix ?? (views.length > 1 ? `-${name.replace(/[^\p{L}\p{N}.=-]+/gu, "_").slice(0, 100)}` : "")}.png`;
}

function saveImage(download, title, box, legend) {
  const margin = 16, top = 44, line = 19;
  const source = box.querySelector("canvas"), { width, height } = source.getBoundingClientRect();
  const ruler = canvas(1, 1), caption = box.parentElement.querySelector("figcaption p").textContent;
  const labels = shortenAll(ruler, legend.map((entry) => entry.label), width - 30), label = (entry) => labels[legend.indexOf(entry)];
  const entries = flow(legend, width, (entry) => widest(ruler, [label(entry)]) + 42);
  const words = flow(`${caption} ${data.source}`.trim().split(" "), width, (word) => ruler.measureText(`${word} `).width);
  const legendTop = top + height + line, noteTop = legendTop + line * ((entries.at(-1)?.row ?? -1) + 1);

  const pen = canvas(width + 2 * margin, noteTop + line * (words.at(-1).row + 1));
  pen.fillStyle = theme("paper");
  pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
  pen.drawImage(source, margin, top, width, height);
  pen.fillStyle = theme("muted");
  for (const { item, x, row } of words) pen.fillText(item, margin + x, noteTop + line * row, width);
  pen.fillStyle = theme("ink");
  for (const { item, x, row } of entries) {
    drawKey(pen, item, margin + x, legendTop + line * row);
    pen.fillText(label(item), margin + x + 26, legendTop + line * row);
  }
  pen.font = `600 16px ${theme("font")}`;
  pen.fillText(title, margin, top / 2, width);
  element("a", { download, href: pen.canvas.toDataURL() }).click();
}
