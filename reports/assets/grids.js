
// Heat maps and bar charts.

function sized(box, width, height) {
  const pen = canvas(width, height);
  Object.assign(box.appendChild(pen.canvas).style, { width: `${width}px`, height: `${height}px` });
  return pen;
}

// heatMap draws rows, each with a label and a value or null for each column. heat puts a value between -1
// and 1; text is what its cell says, and reading what its tooltip does.
function heatMap(box, { width, columns, rows, heat, text, reading }) {
  const rowHeight = 24, ruler = canvas(1, 1);
  const left = Math.min(widest(ruler, rows.map((row) => row.label)), Math.max(width / 5, 90)) + 12;
  const cell = Math.min(Math.max((width - left) / columns.length, printing() ? 0 : 32), 110);
  const pen = sized(box, Math.floor(left + cell * columns.length), rowHeight * (rows.length + 1));
  const middle = (row) => rowHeight * (row + 1.5);

  pen.fillStyle = theme("ink");
  rows.forEach((row, r) => pen.fillText(shorten(pen, row.label, left - 12), 0, middle(r)));
  Object.assign(pen, { textAlign: "center", fillStyle: theme("muted"), font: `${cell < 32 ? 9 : 11.5}px ${theme("font")}` });
  columns.forEach((column, c) => pen.fillText(column, left + cell * (c + 0.5), middle(-1), cell - 3));
  const [ink, gain, loss] = ["ink", "gain", "loss"].map(theme);
  rows.forEach((row, r) => row.values.forEach((value, c) => {
    if (value === null) return;
    Object.assign(pen, { fillStyle: heat(value) < 0 ? loss : gain, globalAlpha: 0.06 + 0.84 * Math.abs(heat(value)) });
    pen.fillRect(left + cell * c + 0.5, middle(r) - rowHeight / 2 + 0.5, cell - 1, rowHeight - 1);
    Object.assign(pen, { fillStyle: ink, globalAlpha: 1 });
    pen.fillText(text(value), left + cell * (c + 0.5), middle(r) + 1, cell - 3);
  }));

  pen.canvas.onmouseleave = hideTooltip;
  pen.canvas.onmousemove = (event) => {
    const row = rows[Math.floor(event.offsetY / rowHeight) - 1], column = Math.floor((event.offsetX - left) / cell);
    const value = row?.values[column] ?? null;
    if (value === null) return hideTooltip();
    showTooltip(event.clientX, event.clientY, reading(row, columns[column], value));
  };
}

// barChart draws bars, each with a label and a value above 0.
function barChart(box, { width, bars, colour, text }) {
  const rowHeight = 26;
  const pen = sized(box, width, rowHeight * bars.length + 6);
  const left = Math.min(widest(pen, bars.map((bar) => bar.label)), width / 2.5) + 12;
  const scale = (width - left - 54) / Math.max(...bars.map((bar) => bar.value));
  bars.forEach(({ label, value }, i) => {
    const y = rowHeight * (i + 0.5) + 6;
    pen.fillStyle = colour;
    pen.fillRect(left, y - 8, Math.max(value * scale, 1), 16);
    pen.fillStyle = theme("ink");
    pen.fillText(shorten(pen, label, left - 12), 0, y);
    pen.fillText(text(value), left + value * scale + 6, y);
  });
}
