
// Labels in too little room.

// shorten cuts the middle out of a text that is too wide, since labels tend to differ at either end.
function shorten(pen, text, width) {
  const letters = [...text];
  for (let kept = Math.min(letters.length - 1, 80); kept > 1 && pen.measureText(text).width > width; kept--) {
    text = `${letters.slice(0, kept >> 1).join("")}…${letters.slice((kept >> 1) - kept).join("")}`;
  }
  return text;
}

// shortenAll shortens labels so that they still differ. Those that would look alike keep the parameters that tell them
// apart, and are numbered if even that fails.
function shortenAll(pen, labels, width) {
  const rewriteAlike = (short, rewrite) => labels.map((label, i) => {
    const others = labels.filter((other, j) => short[j] === short[i] && other !== label);
    return others.length > 0 ? shorten(pen, rewrite(label, others, i), width) : short[i];
  });
  const telling = rewriteAlike(labels.map((label) => shorten(pen, label, width)), (label, others) => {
    const pieces = label.split(":");
    const rest = `…${pieces.filter((piece) => others.some((other) => !other.split(":").includes(piece))).join(":")}`;
    return pen.measureText(pieces[0] + rest).width <= width ? pieces[0] + rest : rest;
  });
  return rewriteAlike(telling, (label, _, i) => `${label} #${i + 1}`);
}

// breakable returns a text as nodes that let a line break between the parts of a spec, and so not inside a word.
const breakable = (text) => text.split(/(?<=\S[:,(/])(?=[^\s\d])/).flatMap((part, i) => (i > 0 ? [element("wbr"), part] : [part]));

for (const holder of document.querySelectorAll("h1, header li, .cards dt, .cards dd, th[scope=row] span, figcaption p, details dd")) {
  if (holder.childElementCount === 0) holder.replaceChildren(...breakable(holder.textContent));
}
