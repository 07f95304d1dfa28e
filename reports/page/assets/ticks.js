
// Scales. Each gives about so many ticks between two positions, as pairs of a position and its text.

// roundStep returns the least step of 1, 2 or 5 times a power of ten that is no less than the given one.
function roundStep(least) {
  const unit = 10 ** Math.floor(Math.log10(least));
  return unit * [1, 2, 5, 10].find((factor) => factor * unit >= least);
}

function multiples(step, from, to) {
  const first = Math.ceil(from / step - 1e-9);
  return Array.from({ length: Math.floor(to / step + 1e-9) - first + 1 }, (_, i) => (first + i) * step);
}

const evenly = (from, to, count, least = 0) => multiples(roundStep(Math.max((to - from) / count, least)), from, to);

const linearTicks = (text = plain) => (from, to, count) => evenly(from, to, count).map((value) => [value, text(value, 8)]);

const periodTicks = (from, to, count) => evenly(from, to, count, 1).map((value) => [value, value.toLocaleString("en")]);

// logTicks takes positions that are powers of ten.
function logTicks(from, to, count) {
  const span = to - from;
  let powers = evenly(from, to, count, 1);
  if (span < 0.9) {
    const base = Math.floor(from);
    powers = evenly(10 ** (from - base), 10 ** (to - base), count).map((value) => base + Math.log10(value));
  } else if (span < count / 2) {
    const factors = span < count / 3 ? [1, 2, 5] : [1, 3];
    powers = multiples(1, from - 1, to).flatMap((power) => factors.map((factor) => power + Math.log10(factor)));
  }
  return powers.filter((power) => power >= from && power <= to).map((power) => [power, powerOfTen(power, 8)]);
}

// signedLogTicks takes positions that are asinh(value / unit): linear near 0, and logarithmic far from it.
const signedLogTicks = (unit) => (from, to, count) => {
  const sizes = [1, 3].flatMap((factor) => multiples(1, 0, 40).map((power) => factor * unit * 10 ** power));
  const ticks = [];
  for (const value of [0, ...sizes.flatMap((size) => [size, -size]), ...evenly(unit * Math.sinh(from), unit * Math.sinh(to), 2)]) {
    const at = Math.asinh(value / unit);
    const clear = ticks.every(([other]) => Math.abs(other - at) > (to - from) / count / 1.6);
    if (clear && at >= from && at <= to) ticks.push([at, plain(value)]);
  }
  return ticks.sort(([a], [b]) => a - b);
};

// dateTicks takes milliseconds from 1970, and steps by no less than finest.
function dateTicks(from, to, count, finest) {
  const day = 86400e3;
  const least = Math.max((to - from) / count, finest);
  const step = [1e3, 10e3, 60e3, 300e3, 900e3, day / 24, day / 8, day / 4, day, 2 * day, 7 * day, 14 * day].find((size) => size >= least);
  if (step) {
    const all = multiples(step, from, to);
    const dated = all.some((at) => at % day === 0) ? null : all.find((at) => at > from + (to - from) / 20) ?? all[0]; // clear of the edge
    return all.map((at) => [at, at % day === 0 || at === dated ? dateText(at) : dateText(at).slice(11)]);
  }

  const monthOf = (at) => 12 * new Date(at).getUTCFullYear() + new Date(at).getUTCMonth();
  const months = [1, 2, 3, 6, 12].find((size) => size * 30.5 * day >= least) ?? 12 * roundStep(Math.max(least / (600 * day), 1)); // years are short to write
  return multiples(months, monthOf(from), monthOf(to))
    .map((month) => new Date(0).setUTCFullYear(0, month))
    .filter((at) => at >= from)
    .map((at) => [at, isoTime(at).slice(0, months < 12 ? 7 : 4)]);
}

const shortestStep = (positions) => positions.reduce((least, at, i) => (i > 0 ? Math.min(least, at - positions[i - 1]) : least), Infinity);

const fixed = (value, decimals) => value.toFixed(decimals).replace(/^-([0.]+)$/, "$1");
const returnText = (log, digits) => (log > 30 ? powerOfTen(log / Math.LN10 + 2, digits) : plain(100 * Math.expm1(log), digits));

// Each scale of package chart gives an axis its ticks, the text of a value, and for a cell a briefer one.
const scales = {
  linear: () => ({ ticks: linearTicks(), text: (value) => plain(Math.round(value * 1e5) / 1e5), brief: (value) => fixed(value, 2) }),
  share: () => ({ ticks: linearTicks(percent), text: (value) => `${fixed(100 * value, 2)}%`, brief: (value) => `${fixed(100 * value, 1)}%` }),
  basisPoints: (_, text = (fee) => `${plain(1e4 * fee)} bp`) => ({ ticks: linearTicks(text), text }),
  log: () => ({ ticks: logTicks, text: (power) => powerOfTen(power), brief: (power, typical) => powerOfTen(power, Math.abs(typical) < 0.01 ? 5 : 3) }),
  logReturn: () => ({
    text: (log) => `${returnText(log, 4)}%`,
    brief: (log, typical) => (log > 4.6 ? returnText(log, 2) : fixed(100 * Math.expm1(log), typical < 0.2 && Math.abs(log) < 0.7 ? 1 : 0)),
  }),
  signedLog: ({ unit }) => ({ ticks: signedLogTicks(unit), text: (value) => plain(unit * Math.sinh(value)) }),
  time: ({ positions, labels, dated }, all = data.closes ?? positions) => ({
    positions: positions ?? data.closes, labels: positions ? labels : data.repeated,
    ticks: dated ? (from, to, count) => dateTicks(from, to, count, shortestStep(all)) : periodTicks,
    text: (at) => (at === all[0] ? "The start" : dated ? dateText(at) : `Period ${at.toLocaleString("en")}`),
  }),
  category: ({ title, labels = [] }) => ({
    positions: labels.map((_, i) => i),
    ticks: (from, to, count) => evenly(from, to, (90 * count) / (widest(canvas(1, 1), labels) + 20), 1).filter((i) => i in labels).map((i) => [i, labels[i]]),
    name: (i) => `${title} ${labels[i]}`,
  }),
};

// scaleOf adds its scale to an axis, and the name of each of its positions.
function scaleOf(axis) {
  const made = { name: (i) => made.labels?.[i] ?? made.text(made.positions[i]), ...axis, ...scales[axis.scale](axis) };
  return made;
}
