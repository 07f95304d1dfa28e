
// Figures: drawing them again when the page changes, and saving them as images.

const redrawers = [];
const redraw = () => redrawers.forEach((draw) => draw());
const printing = () => document.documentElement.classList.contains("printing");

// figure fills the element with an id. draw is given an empty box and its width, and may return the
// legend of a saved image, a subject to add to its title, and a plot to destroy before the next drawing.
function figure(id, draw, ...controls) {
  const frame = document.getElementById(id);
  const title = frame.querySelector("h3").textContent;
  const box = frame.appendChild(element("div", { className: "drawing", role: "img", ariaLabel: title }));
  let drawn = {};
  const save = button("Save PNG", () => {
    saveImage(id, drawn.subject ? `${title}: ${drawn.subject}` : title, box.querySelector("canvas"), drawn.legend ?? []);
  }, { className: "save", ariaLabel: `Save ${title} as an image` });
  frame.querySelector("figcaption").append(element("div", { className: "buttons" }, ...controls, save));

  redrawers.push(() => {
    box.style.minHeight = `${box.offsetHeight}px`; // so that the page does not jump meanwhile
    drawn.plot?.destroy();
    box.replaceChildren();
    drawn = draw(box, box.clientWidth) ?? {};
    save.disabled = !box.querySelector("canvas");
    queueMicrotask(() => (box.style.minHeight = ""));
  });
}

function nothingToDraw(box, reason) {
  box.append(element("p", { className: "empty" }, reason));
}

function saveImage(name, title, source, legend) {
  const margin = 16, top = 44, line = 20;
  const { width, height } = source.getBoundingClientRect();
  const ruler = canvas(1, 1);
  let x = 0, y = top + height + line;
  const entries = legend.map((entry) => {
    const label = shorten(ruler, entry.label, width - 30);
    const length = widest(ruler, [label]) + 42;
    if (x > 0 && x + length > width) [x, y] = [0, y + line];
    x += length;
    return { ...entry, label, x: margin + x - length, y };
  });

  const pen = canvas(width + 2 * margin, y + (legend.length ? line : 0));
  pen.fillStyle = theme("paper");
  pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
  pen.drawImage(source, margin, top, width, height);
  pen.fillStyle = theme("ink");
  for (const entry of entries) {
    drawKey(pen, entry, entry.x, entry.y);
    pen.fillText(entry.label, entry.x + 26, entry.y);
  }
  pen.font = `600 16px ${theme("font")}`;
  pen.fillText(title, margin, top / 2, width);
  element("a", { download: `${name}.png`, href: pen.canvas.toDataURL() }).click();
}

function setPrinting(on) {
  document.documentElement.classList.toggle("printing", on);
  for (const details of document.querySelectorAll("details")) details.open = on;
  redraw();
}

function startDrawing() {
  const main = document.querySelector("main");
  redraw();
  let width = main.clientWidth;
  addEventListener("resize", () => {
    if (main.clientWidth !== width && !printing()) redraw();
    width = main.clientWidth;
  });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
  addEventListener("beforeprint", () => setPrinting(true));
  addEventListener("afterprint", () => setPrinting(false));
}
