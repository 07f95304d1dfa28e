
// Heat maps and bar charts.

function sized(box, width, height) {
  const pen = canvas(width, height);
  Object.assign(box.appendChild(pen.canvas).style, { width: `${width}px`, height: `${height}px` });
  return pen;
}

// heatMap draws rows, each with a label and a value or null for each column. heat puts a value between -1
// and 1; text is what its cell says, and reading what its tooltip does. Columns that do not fit go on
// in further bands.
function heatMap(box, { width, columns, rows, heat, text, reading }) {
  const rowHeight = 24, narrowest = 32, bandHeight = rowHeight * (rows.length + 1);
  const left = Math.min(widest(canvas(1, 1), rows.map((row) => row.label)), Math.max(width / 5, 90)) + 12;
  const bands = Math.ceil(columns.length / Math.max(Math.floor((width - left) / narrowest), 1));
  const across = Math.ceil(columns.length / bands);
  const cell = Math.min((width - left) / across, 220);
  const pen = sized(box, width, bands * bandHeight);
  const centre = (r, c) => [left + cell * ((c % across) + 0.5), bandHeight * Math.floor(c / across) + rowHeight * (r + 1.5)];
  const [ink, gain, loss] = ["ink", "gain", "loss"].map(theme);

  pen.fillStyle = ink;
  for (let c = 0; c < columns.length; c += across) {
    rows.forEach((row, r) => pen.fillText(shorten(pen, row.label, left - 12), 0, centre(r, c)[1]));
  }
  Object.assign(pen, { textAlign: "center", fillStyle: theme("muted"), font: `11.5px ${theme("font")}` });
  columns.forEach((column, c) => pen.fillText(column, ...centre(-1, c), cell - 3));
  rows.forEach((row, r) => row.values.forEach((value, c) => {
    if (value === null) return;
    const [x, y] = centre(r, c);
    Object.assign(pen, { fillStyle: heat(value) < 0 ? loss : gain, globalAlpha: 0.06 + 0.84 * Math.abs(heat(value)) });
    pen.fillRect(x - (cell - 1) / 2, y - (rowHeight - 1) / 2, cell - 1, rowHeight - 1);
    Object.assign(pen, { fillStyle: ink, globalAlpha: 1 });
    pen.fillText(text(value), x, y + 1, cell - 3);
  }));

  pen.canvas.onmouseleave = hideTooltip;
  pen.canvas.onmousemove = ({ offsetX, offsetY, clientX, clientY }) => {
    const row = rows[Math.floor((offsetY % bandHeight) / rowHeight) - 1];
    const place = Math.floor((offsetX - left) / cell), column = across * Math.floor(offsetY / bandHeight) + place;
    const value = place >= 0 && place < across ? row?.values[column] ?? null : null;
    if (value === null) return hideTooltip();
    showTooltip(clientX, clientY, reading(row, columns[column], value));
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
