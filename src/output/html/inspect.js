// Reading a chart's values by mouse, touch and keyboard. Names reach the page only as textContent.

const SNAP_PIXELS = { mouse: 3, finger: 10 };

function append(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

const states = new WeakMap();

// A figure's data, and the range of records that it shows. Read on first use, as a page has hundreds.
function stateOf(figure) {
  if (!states.has(figure)) {
    const chart = parseChart(figure);
    const view = { from: 0, to: chart.records, columns: Number(figure.dataset.columns) };
    view.ceiling = ceilingOf(chart, view);
    states.set(figure, { chart, view });
  }
  return states.get(figure);
}

const positionOf = (step) => (step.record ?? (step.first + step.last) / 2) + 0.5;
const indexAt = ({ steps }, record) => Math.max(0, steps.findLastIndex((step) => step.first <= record));

// A spike can be thinner than a pixel, so the highest step near the pointer wins.
function indexNear(chart, record, reach) {
  const { steps } = chart;
  let best = indexAt(chart, record);
  if (reach < 0.5) return best;
  const distance = (step) => Math.abs(positionOf(step) - record);
  steps.forEach((step, i) => {
    if (distance(step) > reach) return;
    const closer = !outranks(steps[best], step) && distance(step) < distance(steps[best]);
    if (closer || outranks(step, steps[best]) || distance(steps[best]) > reach) best = i;
  });
  return best;
}

function amount(chart, value) {
  if (!chart.inBytes) return exact(value);
  const [number, unit] = inUnits(value);
  return unit ? `${number} ${unit}iB (${exact(value)} B)` : `${value} B`;
}

function fullness(chart, level) {
  if (!chart.usable) return "";
  const percent = Math.min(100, Math.floor((1000 * level) / chart.usable) / 10);
  return percent === 0 && level > 0 ? ", under 0.1% full" : `, ${percent}% full`;
}

function describe(chart, index) {
  const step = chart.steps[index];
  const range = `records ${exact(step.first)} to ${exact(step.last)}`;
  const lines = [amount(chart, step.level) + fullness(chart, step.level)];
  if (step.record === undefined) {
    lines.push(`the highest in or near ${range}`, "record and site not kept (--history)");
  } else {
    lines.push(`record ${exact(step.record)}`, chart.sites.get(step.site));
    if (step.allocation !== undefined) lines.push(`this scope allocated ${amount(chart, step.allocation)}`);
    if (step.last > step.first) lines.push(`the highest of ${range}; the lowest is ${amount(chart, step.low)}`);
  }
  if (step.largest) {
    const { site, record } = step.largest;
    lines.push(`largest scope among them: ${amount(chart, step.largest.amount)}, ` +
      `by ${chart.sites.get(site)} at record ${exact(record)}`);
  }
  const before = chart.steps[index - 1]?.last ?? -1;
  if (chart.gaps.some((gap) => gap > before && gap <= step.last)) lines.push("records may be missing before this one");
  return lines.join("\n");
}

const tooltip = append(document.body, "div", { className: "tooltip", role: "status", hidden: true });
let cursor = null;

function hideDetails() {
  tooltip.hidden = true;
  cursor?.marker.remove();
  cursor = null;
}

// Beside the point (x, y); or for a finger, which would cover that, above the chart's `box`.
function placeTooltip(box, x, y, byFinger) {
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const frame = tooltip.parentNode.getBoundingClientRect();
  const beside = x + width + 18 < frame.right ? x + 14 : x - width - 14;
  const left = Math.max(frame.left + 4, Math.min(byFinger ? x - width / 2 : beside, frame.right - width - 4));
  const top = byFinger ? box.top - height - 6 : Math.min(y + 14, Math.min(innerHeight, frame.bottom) - height - 4);
  tooltip.style.left = `${left - frame.left}px`;
  tooltip.style.top = `${Math.max(top, frame.top + 4, 4) - frame.top}px`;
}

function showTooltip(chart, text) {
  // Nothing shows above a modal dialog but its own content.
  const parent = chart.closest("dialog") ?? document.body;
  if (tooltip.parentNode !== parent) parent.append(tooltip);
  tooltip.textContent = text;
  tooltip.hidden = false;
}

function showDetails(figure, index, byFinger = false) {
  hideDetails();
  const { chart, view } = stateOf(figure);
  const step = chart.steps[index];
  const across = Math.max(0, Math.min(1, shareAcross(view, positionOf(step))));
  const down = shareDown(view, step.level);
  const marker = appendShape(figure.querySelector("svg"), "g", { class: "cursor" });
  appendShape(marker, "line", { x1: inPercent(across), x2: inPercent(across), y2: "100%" });
  appendShape(marker, "circle", { cx: inPercent(across), cy: inPercent(down), r: 4 });
  cursor = { figure, index, marker, byFinger };

  showTooltip(figure, describe(chart, index));
  const box = figure.querySelector("svg").getBoundingClientRect();
  placeTooltip(box, box.left + across * box.width, box.top + down * box.height, byFinger);
}

function recordAt(figure, clientX) {
  const { view } = stateOf(figure);
  const box = figure.querySelector("svg").getBoundingClientRect();
  return view.from + Math.max(0, Math.min(0.999999, (clientX - box.left) / box.width)) * (view.to - view.from);
}

function followPointer(figure, event) {
  if (!event.isPrimary || event.target.closest("button")) return;
  const { chart, view } = stateOf(figure);
  const byFinger = event.pointerType === "touch";
  const perPixel = (view.to - view.from) / figure.querySelector("svg").getBoundingClientRect().width;
  // Where each record is wide enough to aim at, the one under the pointer is the one meant.
  const reach = perPixel < 0.25 ? 0 : SNAP_PIXELS[byFinger ? "finger" : "mouse"] * perPixel;
  showDetails(figure, indexNear(chart, recordAt(figure, event.clientX), reach), byFinger);
}

function indexForKey(figure, event) {
  const { chart } = stateOf(figure);
  const last = chart.steps.length - 1;
  const from = cursor?.figure === figure ? cursor.index : peakIndex(chart);
  const stride = event.shiftKey ? 10 : 1;
  const index = {
    ArrowLeft: from - stride,
    ArrowRight: from + stride,
    Home: 0,
    End: last,
    p: peakIndex(chart),
    h: chart.holder === undefined ? undefined : indexAt(chart, chart.holder),
  }[event.key];
  return index === undefined ? undefined : Math.max(0, Math.min(last, index));
}

const hasModifier = (event) => event.ctrlKey || event.altKey || event.metaKey;

// `reveal(index)` is called before a key moves to a step.
function makeInspectable(figure, reveal = () => {}) {
  figure.tabIndex = 0;
  figure.addEventListener("pointerdown", (event) => followPointer(figure, event));
  figure.addEventListener("pointermove", (event) => followPointer(figure, event));
  // A finger leaves as soon as it lifts, and its value must stay to be read.
  figure.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && hideDetails());
  figure.addEventListener("pointercancel", hideDetails);
  figure.addEventListener("blur", (event) => {
    if (cursor?.figure === figure && !event.relatedTarget?.closest("dialog")) hideDetails();
  });
  figure.addEventListener("focus", () => {
    const byKeyboard = figure.matches(":focus-visible");
    if (byKeyboard && cursor?.figure !== figure) showDetails(figure, peakIndex(stateOf(figure).chart));
  });
  figure.addEventListener("keydown", (event) => {
    if (event.key === "Escape") hideDetails();
    const index = hasModifier(event) ? undefined : indexForKey(figure, event);
    if (index === undefined) return;
    event.preventDefault();
    reveal(index);
    showDetails(figure, index);
  });
}

addEventListener("pointerdown", (event) => event.target.closest(".chart, .bars, dialog") || hideDetails());
