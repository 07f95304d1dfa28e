
// The one tooltip, which shows definitions and the values under a chart's cursor.

const tooltip = document.body.appendChild(element("div", { id: "tooltip", role: "tooltip", ariaLive: "polite", hidden: true }));

function showTooltip(x, y, ...content) {
  tooltip.replaceChildren(...content);
  tooltip.hidden = false;
  const { clientWidth, clientHeight } = document.documentElement;
  const { offsetWidth, offsetHeight } = tooltip;
  const left = x + offsetWidth + 24 > clientWidth ? x - offsetWidth - 16 : x + 16;
  const top = Math.min(y + 12, clientHeight - offsetHeight - 8);
  tooltip.style.transform = `translate(${Math.max(left, 8)}px, ${Math.max(top, 8)}px)`;
}

function hideTooltip() {
  tooltip.hidden = true;
}

for (const term of document.querySelectorAll("[data-tip]")) {
  term.ariaDescription = term.dataset.tip;
  term.onmouseenter = term.onfocus = () => {
    const box = term.getBoundingClientRect();
    showTooltip((box.left + box.right) / 2, box.bottom - 6, term.dataset.tip);
  };
  term.onmouseleave = term.onblur = hideTooltip;
}
addEventListener("wheel", hideTooltip, { passive: true });
addEventListener("touchmove", hideTooltip, { passive: true });
addEventListener("keydown", (event) => event.key === "Escape" && hideTooltip());
