
// Numbers and dates as text.

// plain rounds to significant digits, without trailing zeros.
function plain(value, digits = 4) {
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  return size !== 0 && (size < 1e-4 || size >= 1e5) ? rounded.toExponential().replace("e+", "e") : String(rounded);
}

const percent = (share, digits = 3) => `${plain(100 * share, digits)}%`;

// powerOfTen writes 10 to a power, which may be far beyond what a number can hold.
function powerOfTen(power, digits = 4) {
  if (Math.abs(power) < 300) return plain(10 ** power, digits);
  const whole = Math.floor(power + 1e-3);
  return `${plain(10 ** (power - whole), 2)}e${whole}`;
}

const isoTime = (at) => new Date(at).toISOString();

function dateText(at) {
  const [day, time] = isoTime(at).split("T");
  return `${day} ${time.slice(0, 12)}`.replace(/(( 00:00)?:00)?\.000$/, "");
}
