// The page's data, and the making of elements. Text always goes in as text, never as markup.

const data = JSON.parse(document.getElementById("data").textContent);

// series returns the packed numbers of a name, with null for those that are not finite.
function series(name, convert = (value) => value) {
  const text = atob(document.getElementById(`series-${name}`).textContent);
  const bytes = new DataView(Uint8Array.from(text, (letter) => letter.charCodeAt(0)).buffer);
  return Array.from({ length: text.length / 4 }, (_, i) => {
    const value = convert(bytes.getFloat32(4 * i, true));
    return Number.isFinite(value) ? value : null;
  });
}

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const button = (text, onclick, properties) => element("button", { type: "button", onclick, ...properties }, text);

// theme returns a value of theme.css.
const theme = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

// palette returns one of a list of colours, which repeats.
function palette(name, index) {
  const colours = theme(name).split(" ");
  return colours[index % colours.length];
}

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

// shorten cuts the middle out of a text that is too wide, since labels tend to differ at either end.
function shorten(pen, text, width) {
  const letters = [...text];
  for (let kept = Math.min(letters.length - 1, 80); kept > 1 && pen.measureText(text).width > width; kept--) {
    text = `${letters.slice(0, kept >> 1).join("")}…${letters.slice((kept >> 1) - kept).join("")}`;
  }
  return text;
}

const widest = (pen, texts) => Math.ceil(Math.max(0, ...texts.map((text) => pen.measureText(text).width)));
