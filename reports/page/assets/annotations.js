
// What a line chart has besides its lines: rules, events, total losses, and the lines' names.

function annotate(plot, lines, marks, events, labelWidth) {
  const pen = plot.ctx, ratio = uPlot.pxRatio;
  const [left, top, width, height] = ["left", "top", "width", "height"].map((side) => plot.bbox[side] / ratio);
  const area = {
    left, top, right: left + width, bottom: top + height,
    x: (at) => left + plot.valToPos(at, "x"),
    y: (value) => clamp(top + plot.valToPos(clamp(value, -1e30, 1e30), "y"), top, top + height),
  };
  pen.save();
  pen.scale(ratio, ratio);
  Object.assign(pen, { font: `12px ${theme("font")}`, textAlign: "left", textBaseline: "middle", fillStyle: theme("ink") });
  for (const mark of marks) drawMark(pen, area, mark);
  pen.setLineDash([]);
  Object.assign(pen, { strokeStyle: theme("ink"), lineWidth: 1.5 });
  for (const x of events.map(area.x)) {
    if (x >= left && x <= area.right) pen.stroke(new Path2D(`M${x} ${area.bottom}v-12`));
  }
  for (const line of lines) drawLosses(pen, area, plot.data[0], line);
  if (labelWidth > 0) labelEnds(pen, area, lines, plot.data[0].findLastIndex((at) => at <= plot.scales.x.max), labelWidth);
  pen.restore();
}

function drawMark(pen, { left, top, right, bottom, x, y }, { label, at, upright, solid }) {
  Object.assign(pen, { strokeStyle: theme("ink"), lineWidth: 1 });
  const dash = upright ? [2, 3] : [6, 3];
  pen.setLineDash(solid ? [] : dash);
  pen.stroke(new Path2D(upright ? `M${x(at)} ${top}V${bottom}` : `M${left} ${y(at)}H${right}`));
  const text = shorten(pen, label, (right - left) / 2);
  if (upright) pen.fillText(text, x(at) > (left + right) / 2 ? x(at) - widest(pen, [text]) - 4 : x(at) + 4, (top + bottom) / 2);
  else pen.fillText(text, left + 4, y(at) + (y(at) < top + 20 ? 9 : -8));
}

// drawLosses takes a line to the edge where it lost everything, and ends it with a cross.
function drawLosses(pen, { left, right, x, y }, positions, { values, colour }) {
  values.forEach((value, i) => {
    if (Math.abs(value) !== Infinity || values[i - 1] === value || x(positions[i]) < left - 1 || x(positions[i]) > right + 1) return;
    const fall = Number.isFinite(values[i - 1]) ? `M${Math.max(x(positions[i - 1]), left)} ${y(values[i - 1])}L` : "M";
    Object.assign(pen, { strokeStyle: colour, lineWidth: 1.5 });
    pen.stroke(new Path2D(`${fall}${x(positions[i])} ${y(value)}m-4 -4l8 8m0 -8l-8 8`));
  });
}

// labelEnds names each line where it ends, so that colour is never the only way to tell them apart.
function labelEnds(pen, { top, right, bottom, y }, lines, last, width) {
  const gap = 14, texts = shortenAll(pen, lines.map((line) => line.label), width);
  const labels = lines.map((line, k) => {
    const value = line.values.findLast((value, i) => i <= last && !Number.isNaN(value)) ?? -Infinity;
    return { line, text: texts[k], value, end: y(value), at: y(value), reaches: Number.isFinite(line.values[last]) && y(value) < bottom };
  }).sort((a, b) => b.value - a.value || 0);
  labels.reduce((above, label) => (label.at = Math.max(label.at, above + gap)), top - gap);
  labels.reduceRight((below, label) => (label.at = Math.min(label.at, below - gap)), bottom + gap - 4);
  for (const { line, text, end, at, reaches } of labels) {
    Object.assign(pen, { strokeStyle: line.colour, lineWidth: 0.75 });
    if (reaches) pen.stroke(new Path2D(`M${right + 1} ${end}L${right + 10} ${at}`));
    pen.lineWidth = 5;
    pen.stroke(new Path2D(`M${right + 11} ${at}h5`));
    pen.fillText(text, right + 20, at);
  }
}
