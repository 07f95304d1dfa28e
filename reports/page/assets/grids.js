
// Heat maps and bar charts.

function sized(box, width, height) {
  const pen = canvas(width, height);
  Object.assign(box.appendChild(pen.canvas).style, { width: `${width}px`, height: `${height}px` });
  return pen;
}

// gridOf lays out cells. A table's columns go on in further bands; a map's shrink until they fit.
function gridOf({ chart, view, width, lines, x }) {
  const ruler = canvas(1, 1), isMap = chart.kind === "map", count = x.labels.length, top = 20;
  const left = Math.min(widest(ruler, [view.heat.rows, ...lines.map((line) => line.label)]), Math.max(width / 5, 90)) + 10;
  const fitting = Math.max(Math.floor((width - left) / 32), 1), bands = isMap ? 1 : Math.ceil(count / fitting), across = Math.ceil(count / bands);
  const w = Math.min((width - left - 2) / across, 160), h = isMap ? clamp(600 / lines.length, 5, 24) : 22, band = h * lines.length + 22;
  return {
    left, top, w, h, across, bottom: top + bands * band,
    corner: (r, c) => [left + w * (c % across), top + band * Math.floor(c / across) + 22 + h * r],
    cellAt(px, py) {
      const place = Math.floor((px - left) / w);
      return [Math.floor((((py - top) % band) - 22) / h), place >= 0 && place < across ? across * Math.floor((py - top) / band) + place : -1];
    },
  };
}

function paintCell(pen, heat, colours, ...rectangle) {
  Object.assign(pen, { fillStyle: heat < 0 ? colours.loss : colours.gain, globalAlpha: Math.abs(heat) < 1e-5 ? 0 : 0.08 + 0.72 * Math.abs(heat) });
  pen.fillRect(...rectangle);
  Object.assign(pen, { fillStyle: colours.ink, globalAlpha: 1 });
}

const scaleLength = 120;

// heatKey lays out the key: the measure, the scale of colours between its end values, its middle, and the winner's frame.
function heatKey({ heat }, y, width) {
  const ruler = canvas(1, 1), ends = [-1, 1].map((side) => y.text(heat.centre + side * heat.reach));
  const centre = y.scale === "logReturn" ? heat.centreLabel : `${heat.centreLabel}, ${y.text(heat.centre)}`;
  const entries = [
    { text: `${y.title}:` }, { before: `worse, ${ends[0]}`, text: `${ends[1]}, better`, indent: scaleLength + 12 },
    { text: `no colour: ${centre}` }, ...(heat.winner ? [{ text: "the winner", framed: true, indent: 17 }] : []),
  ].map((entry) => ({ ...entry, start: widest(ruler, [entry.before ?? ""]), indent: entry.indent ?? 0 }));
  return flow(entries, width, (entry) => entry.start + entry.indent + widest(ruler, [entry.text]) + 14);
}

function drawHeatKey(pen, key, colours, width, top) {
  pen.textAlign = "left";
  for (const { item: { before, text, start, indent, framed }, x, row } of key) {
    const middle = top + 17 * row;
    if (before) {
      pen.fillText(before, x, middle);
      for (let at = 0; at < scaleLength; at += 4) paintCell(pen, (2 * (at + 2)) / scaleLength - 1, colours, x + start + 6 + at, middle - 6, 4, 12);
    }
    if (framed) pen.strokeRect(x + 1, middle - 5, 10, 10);
    pen.fillText(text, x + start + indent, middle, width);
  }
}

function heatMap(box, drawing) {
  const { view, width, lines, x, y } = drawing, { heat } = view, grid = gridOf(drawing), { left, top, w, h, corner } = grid;
  const key = heatKey(view, y, width), pen = sized(box, width, grid.bottom + 26 + 17 * key.at(-1).row);
  const colours = { ink: theme("ink"), gain: theme("gain"), loss: theme("loss") }, gap = Math.min(w, h) > 8 ? 1 : 0;
  const brief = (value) => y.brief(value, heat.reach);
  const roomy = h >= 16 && w >= 30, isMap = drawing.chart.kind === "map";
  const everyRow = Math.ceil(15 / h), everyColumn = isMap ? Math.ceil((widest(pen, x.labels) + 10) / w) : 1;

  Object.assign(pen, { font: `11.5px ${theme("font")}`, fillStyle: theme("muted"), strokeStyle: colours.ink, lineWidth: 2 });
  pen.fillText(heat.rows, 0, isMap ? 9 : top + 10, left - 4); // a map's first heading may reach over its labels
  pen.textAlign = "center";
  pen.fillText(x.title, left + (w * grid.across) / 2, 9);
  x.labels.forEach((label, c) => {
    const [px, py] = corner(0, c), fits = px + w / 2 + widest(pen, [label]) / 2 <= width;
    if (c % everyColumn === 0 && (fits || !isMap)) pen.fillText(label, px + w / 2, py - 11, everyColumn * w - 3);
  });
  pen.fillStyle = colours.ink;
  const labels = shortenAll(pen, lines.map((line) => line.label), left - 10);
  lines.forEach((line, r) => line.values.forEach((value, c) => {
    const [px, py] = corner(r, c);
    if (c % grid.across === 0 && r % everyRow === 0) {
      Object.assign(pen, { textAlign: "left" }).fillText(labels[r], 0, py + h / 2);
    }
    if (Number.isNaN(value)) return;
    paintCell(pen, clamp((value - heat.centre) / heat.reach, -1, 1), colours, px, py, w - gap, h - gap);
    if (roomy) Object.assign(pen, { textAlign: "center" }).fillText(Math.abs(value) === Infinity && isMap ? "0" : brief(value), px + w / 2, py + h / 2, w - 3);
  }));
  if (heat.winner) pen.strokeRect(...corner(...heat.winner).map((at) => at - 1), w + 2 - gap, h + 2 - gap);
  drawHeatKey(pen, key, colours, width, grid.bottom + 15);

  const cursor = box.appendChild(element("div", { className: "cell", hidden: true }));
  let [row, column] = [0, -1];
  function read(r, c) {
    const line = lines[r], value = line?.values[c];
    cursor.hidden = value === undefined;
    if (cursor.hidden) return hideTooltip();
    const [px, py] = corner((row = r), (column = c)), frame = pen.canvas.getBoundingClientRect();
    cursor.style.cssText = `left: ${px}px; top: ${py}px; width: ${w}px; height: ${h}px`;
    showTooltip(frame.left + px + w, frame.top + py + h, element("strong", {}, `${heat.rows} ${line.label}, ${x.name(c)}`.trim()),
      element("div", { className: "reading" }, y.title.replace(" (%)", ""), element("b", {}, Number.isNaN(value) ? "none" : valueText(y, value))),
      line.counts[c] > 1 ? `over ${line.counts[c].toLocaleString("en")} settings` : "");
  }
  pen.canvas.onmousemove = ({ offsetX, offsetY }) => read(...grid.cellAt(offsetX, offsetY));
  pen.canvas.onmouseleave = () => read(-1, -1);
  return { move: (right, down) => read(clamp(row + down, 0, lines.length - 1), clamp(column + right, 0, x.labels.length - 1)) };
}

function barChart(box, { width, lines, y }) {
  const rowHeight = 26, pen = sized(box, width, rowHeight * lines.length + 26);
  const left = Math.min(widest(pen, lines.map((line) => line.label)), width / 2.5) + 12;
  const ends = [0, ...lines.map((line) => line.values[0])];
  const figures = widest(pen, ends.map((value) => y.text(value))) + 8;
  const scale = (width - left - figures) / (Math.max(...ends) - Math.min(...ends));
  const zero = left - scale * Math.min(...ends);
  const labels = shortenAll(pen, lines.map((line) => line.label), left - 12);
  lines.forEach(({ values: [value] }, i) => {
    const middle = rowHeight * (i + 0.5) + 6;
    pen.fillStyle = theme(value < 0 ? "loss" : "muted");
    pen.fillRect(zero + Math.min(value, 0) * scale, middle - 8, Math.max(Math.abs(value) * scale, 1), 16);
    pen.fillStyle = theme("ink");
    pen.fillText(labels[i], 0, middle);
    pen.fillText(y.text(value), zero + Math.max(value, 0) * scale + 6, middle);
  });
  Object.assign(pen, { fillStyle: theme("muted") }).fillText(y.title, left, rowHeight * lines.length + 16);
  let index = -1;
  return {
    move(right, down) {
      const { label, values } = lines[(index = clamp(index + right + down, 0, lines.length - 1))], frame = box.getBoundingClientRect();
      showTooltip(frame.left + left, frame.top + rowHeight * (index + 1), `${label}: ${y.text(values[0])}`);
    },
  };
}
