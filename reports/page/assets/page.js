// The page's data, and the making of elements. Text always goes in as text, never as markup.

const data = JSON.parse(document.getElementById("data").textContent);
const charts = [...document.querySelectorAll("script.chart")].map((script) => JSON.parse(script.textContent));

function unpack(packed = "") {
  const text = atob(packed), bytes = new DataView(new ArrayBuffer(text.length));
  for (let i = 0; i < text.length; i++) bytes.setUint8(i, text.charCodeAt(i));
  return Array.from({ length: text.length / 4 }, (_, i) => bytes.getFloat32(4 * i, true));
}

// What a derived chart shows, from a strategy's wealth and that of bcrp, both as powers of ten.
const derivations = {
  regret: (own, best) => own.map((power, i) => (power === -Infinity ? Infinity : (best[i] - power) * Math.LN10)),
  drawdown: (own, _, peak = 0) => own.map((power) => 10 ** (power - (peak = Math.max(peak, power))) - 1),
};

// valuesOf returns a line's values, in which NaN is a gap and an infinity a total loss.
function valuesOf(chart, line) {
  if (!chart.derived) return (line.unpacked ??= unpack(line.values));
  const wealth = charts.find(({ id }) => id === "wealth"), { lines } = wealth.views[0];
  return (line.unpacked ??= derivations[chart.id](valuesOf(wealth, lines[line.strategy]), valuesOf(wealth, lines.at(-1))));
}

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const button = (text, onclick, properties) => element("button", { type: "button", onclick, ...properties }, text);

// theme returns a value of theme.css.
const theme = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

// palette returns one of a list of colours. Past its end it goes round the hues by the golden angle.
const palette = (name, index) => theme(name).split(" ")[index] ?? `hsl(${(index * 137.508) % 360} 50% ${[42, 72, 57][index % 3]}%)`;

// canvas returns a pen on a new canvas.
function canvas(width, height) {
  const made = element("canvas", { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const pen = made.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  return Object.assign(pen, { font: `12px ${theme("font")}`, textBaseline: "middle" });
}

// drawKey draws a sample of a line, or of a fill, 20 wide and centred on y.
function drawKey(pen, { colour, dash, filled }, x, y) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: filled ? 10 : 3 });
  pen.setLineDash(dash ?? []);
  pen.beginPath();
  pen.moveTo(x, y);
  pen.lineTo(x + 20, y);
  pen.stroke();
}

function swatch(look) {
  const pen = canvas(20, 10);
  drawKey(pen, look, 0, 5);
  return Object.assign(pen.canvas, { className: "swatch" });
}

const widest = (pen, texts) => Math.ceil(Math.max(0, ...texts.map((text) => pen.measureText(text).width)));
