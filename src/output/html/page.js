// Hover details and the enlarged view. Names reach the page only through textContent.
"use strict";

const SVG = "http://www.w3.org/2000/svg";
const SNAP_PIXELS = 3;

function append(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function appendShape(parent, tag, attributes) {
  const shape = parent.appendChild(document.createElementNS(SVG, tag));
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return shape;
}

// chart.c describes the format.
function parsePoints(text) {
  let column = 0;
  let record = 0;
  return text.split(" ").map((point) => {
    const [columns, level, records, site, allocation] = point
      .split(",")
      .map((field) => (field === "" ? undefined : Number(field)));
    column += columns;
    record += records ?? 0;
    return { column, level, site, allocation, record: records === undefined ? undefined : record };
  });
}

const charts = new WeakMap();

function chartOf(figure) {
  if (!charts.has(figure)) {
    const run = figure.closest(".charts");
    const names = [...run.querySelectorAll(".sites li")];
    charts.set(figure, {
      points: parsePoints(figure.dataset.points),
      sites: new Map(names.map((name) => [name.value, name.textContent])),
      records: Number(run.dataset.records),
      width: Number(run.dataset.width),
      ceiling: Number(figure.dataset.ceiling),
      usable: Number(figure.dataset.usable),
      inBytes: figure.dataset.resource === "heap",
    });
  }
  return charts.get(figure);
}

// Where history was folded, several points have the peak's level, and only one has its record.
function outranks(point, other) {
  const placed = point.record !== undefined && other.record === undefined;
  return point.level > other.level || (point.level === other.level && placed);
}

function peakIndex(chart) {
  const { points } = chart;
  return points.reduce((best, point, i) => (outranks(point, points[best]) ? i : best), 0);
}

// A spike can be thinner than a pixel, so the highest point near the pointer wins.
function indexNear(chart, column, reach) {
  const { points } = chart;
  let best = points.findLastIndex((point) => point.column <= column);
  points.forEach((point, i) => {
    const near = Math.abs(point.column + 0.5 - column) <= reach;
    if (near && (best < 0 || outranks(point, points[best]))) best = i;
  });
  return best;
}

const exact = (number) => number.toLocaleString("en-US");

function amount(chart, value) {
  if (!chart.inBytes) return exact(value);
  const power = Math.min(4, Math.floor(Math.log2(value || 1) / 10));
  const rounded = `${Number((value / 1024 ** power).toFixed(1))} ${"KMGT"[power - 1]}iB`;
  return power === 0 ? `${value} B` : `${rounded} (${exact(value)} B)`;
}

function describe(chart, point) {
  const percent = Math.min(100, Math.floor((1000 * point.level) / chart.usable) / 10);
  const lines = [amount(chart, point.level) + (chart.usable ? `, ${percent}% full` : "")];
  if (point.record === undefined) {
    lines.push(`near record ${exact(point.column * chart.width)}`, "site not kept (--history)");
  } else {
    lines.push(`record ${exact(point.record)}`, chart.sites.get(point.site));
  }
  if (point.allocation !== undefined) {
    lines.push(`one scope allocated ${amount(chart, point.allocation)}`);
  }
  return lines.join("\n");
}

const tooltip = append(document.body, "div", { className: "tooltip", role: "status", hidden: true });
let cursor = null;

function hideDetails() {
  tooltip.hidden = true;
  cursor?.marker.remove();
  cursor = null;
}

function placeTooltip(x, y) {
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const fitsRight = x + width + 24 < document.documentElement.clientWidth;
  tooltip.style.left = `${Math.max(4, fitsRight ? x + 14 : x - width - 14)}px`;
  tooltip.style.top = `${Math.max(4, Math.min(y + 14, innerHeight - height - 4))}px`;
}

function showDetails(figure, index) {
  hideDetails();
  const chart = chartOf(figure);
  const point = chart.points[index];
  if (!point) return;

  const svg = figure.querySelector("svg");
  const across = ((point.record ?? point.column * chart.width) + 0.5) / chart.records;
  const down = 1 - point.level / chart.ceiling;
  const x = `${100 * across}%`;
  const marker = appendShape(svg, "g", { class: "cursor" });
  appendShape(marker, "line", { x1: x, x2: x, y2: "100%" });
  appendShape(marker, "circle", { cx: x, cy: `${100 * down}%`, r: 4 });
  cursor = { figure, index, marker };

  // Nothing shows above a modal dialog but its own content.
  (figure.closest("dialog") ?? document.body).append(tooltip);
  tooltip.textContent = describe(chart, point);
  tooltip.hidden = false;
  const box = svg.getBoundingClientRect();
  placeTooltip(box.left + across * box.width, box.top + down * box.height);
}

function followPointer(figure, event) {
  const chart = chartOf(figure);
  const box = figure.querySelector("svg").getBoundingClientRect();
  const columnsPerPixel = chart.records / chart.width / box.width;
  const column = Math.max(0, event.clientX - box.left) * columnsPerPixel;
  showDetails(figure, indexNear(chart, column, SNAP_PIXELS * columnsPerPixel));
}

function followKey(figure, event) {
  if (event.ctrlKey || event.altKey || event.metaKey) return;
  const chart = chartOf(figure);
  const last = chart.points.length - 1;
  const from = cursor?.figure === figure ? cursor.index : peakIndex(chart);
  const step = event.shiftKey ? 10 : 1;
  const targets = { ArrowLeft: from - step, ArrowRight: from + step, Home: 0, End: last };
  const target = event.key === "p" ? peakIndex(chart) : targets[event.key];
  if (target === undefined) return;
  event.preventDefault();
  showDetails(figure, Math.max(0, Math.min(last, target)));
}

function makeInspectable(figure) {
  figure.addEventListener("pointermove", (event) => followPointer(figure, event));
  figure.addEventListener("keydown", (event) => followKey(figure, event));
  figure.addEventListener("pointerleave", () => cursor?.figure === figure && hideDetails());
  figure.addEventListener("blur", hideDetails);
}

const dialog = append(document.body, "dialog", { ariaLabel: "Enlarged chart" });
const stage = append(dialog, "div");
const controls = append(dialog, "form", { method: "dialog" });
append(controls, "span", {
  className: "muted",
  textContent: "Left and Right step through the records, p goes to the peak, Esc closes.",
});
append(controls, "button", { textContent: "Close" });
dialog.addEventListener("close", hideDetails);
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());

function enlarge(figure) {
  hideDetails();
  const copy = figure.cloneNode(true);
  copy.removeAttribute("role");
  charts.set(copy, chartOf(figure));
  makeInspectable(copy);
  stage.replaceChildren(copy);
  dialog.showModal();
  copy.focus();
  showDetails(copy, peakIndex(chartOf(copy)));
}

for (const figure of document.querySelectorAll(".chart")) {
  makeInspectable(figure);
  figure.setAttribute("role", "button");
  figure.addEventListener("click", () => enlarge(figure));
  figure.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    enlarge(figure);
  });
}
for (const legend of document.querySelectorAll(".legend")) {
  append(legend, "em", { textContent: "Hover for details; click or press Enter to enlarge." });
}

function openRun(hash) {
  document.getElementById(hash.slice(1))?.setAttribute("open", "");
}
addEventListener("click", (event) => openRun(event.target.closest("a")?.hash ?? ""));
addEventListener("scroll", hideDetails);
openRun(location.hash);
