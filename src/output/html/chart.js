// A chart's data, and drawing a range of it. It follows the rules of chart.c and chart_paths.c.
"use strict";

const SVG = "http://www.w3.org/2000/svg";
const HEIGHT = 200;
const LEAST_SWING = 10;
const SWING_SPACING = 3;
const RECORD_TICKS = 5;
const FEW_GAPS = 12;

function appendShape(parent, tag, attributes, text = "") {
  const shape = parent.appendChild(document.createElementNS(SVG, tag));
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  shape.textContent = text;
  return shape;
}

const numberOf = (text) => (text ? Number(text) : undefined);

// chart.c describes the format.
function parseSteps(text) {
  let last = 0;
  return text.split(" ").map((step) => {
    const [since, level, site, allocation, more = 0, offset = 0, low = level, exit = level, ...other] =
      step.split(",").map(numberOf);
    const first = last + since;
    last = first + more;
    const record = site === undefined ? undefined : first + offset;
    const largest = other.length && { amount: other[0], site: other[1], record: first + other[2] };
    return { first, last, record, level, site, allocation, low, exit, largest };
  });
}

function parseChart(figure) {
  const shared = figure.closest(".report").querySelector(".sites");
  const { steps, capacity, usable, other, holder, resource } = figure.dataset;
  return {
    steps: parseSteps(steps),
    sites: new Map([...shared.children].map((name) => [name.value, name.textContent])),
    records: Number(shared.dataset.records),
    gaps: shared.dataset.gaps.split(" ").filter(Boolean).map(Number),
    capacity: numberOf(capacity),
    usable: numberOf(usable),
    other: numberOf(other),
    otherText: figure.querySelector(".other text")?.textContent,
    holder: numberOf(holder),
    inBytes: resource === "heap",
  };
}

const exact = new Intl.NumberFormat("en-US").format;

function inUnits(bytes) {
  const power = Math.min(4, Math.floor(Math.log2(bytes || 1) / 10));
  return [Number((bytes / 1024 ** power).toFixed(1)), ["", "K", "M", "G", "T"][power]];
}

// Where history was folded, several steps have the peak's level, and only one has its record.
function outranks(step, other) {
  const placed = step.record !== undefined && other.record === undefined;
  return step.level > other.level || (step.level === other.level && placed);
}

function peakIndex({ steps }) {
  return steps.reduce((best, step, i) => (outranks(step, steps[best]) ? i : best), 0);
}

// What to draw in records [from, to): each step, and the level that holds after it.
function* stretchesIn(chart, from, to) {
  let gap = 0;
  let allocation = -1;
  for (const [i, step] of chart.steps.entries()) {
    while (chart.gaps[gap] <= step.last) gap++;
    const end = Math.min(chart.steps[i + 1]?.first ?? chart.records, chart.gaps[gap] ?? Infinity);
    allocation = step.largest ? step.largest.amount : step.allocation ?? allocation;
    for (const [first, last, low, high] of [
      [step.first, step.last, step.low, step.level],
      [step.last + 1, end - 1, step.exit, step.exit],
    ]) {
      const shown = { first: Math.max(first, from), last: Math.min(last, to - 1) };
      if (shown.first <= shown.last) yield { ...shown, low, high, allocation };
    }
  }
}

function ceilingOf(chart, view) {
  let highest = view.to === chart.records ? chart.other ?? 0 : 0;
  for (const { high } of stretchesIn(chart, view.from, view.to)) highest = Math.max(highest, high);
  const useCapacity = view.toCapacity || highest === 0 || highest >= Math.floor(chart.capacity / 4);
  return chart.capacity && useCapacity ? chart.capacity : Math.max(highest, 1);
}

function columnsOf(chart, view, width) {
  const heightOf = (level) =>
    level <= 0 ? level : Math.max(1, Math.round(Math.min(1, level / view.ceiling) * HEIGHT));
  const indexOf = (record) => Math.floor((record - view.from) / width);
  const blank = () => ({ low: -1, high: -1, allocation: -1, hasGap: false });
  const columns = Array.from({ length: indexOf(view.to - 1) + 1 }, blank);
  for (const gap of chart.gaps) if (gap >= view.from && gap < view.to) columns[indexOf(gap)].hasGap = true;
  for (const { first, last, low, high, allocation } of stretchesIn(chart, view.from, view.to)) {
    for (const column of columns.slice(indexOf(first), indexOf(last) + 1)) {
      column.low = column.low < 0 ? heightOf(low) : Math.min(column.low, heightOf(low));
      column.high = Math.max(column.high, heightOf(high));
      column.allocation = Math.max(column.allocation, heightOf(allocation));
    }
  }
  for (const column of columns) {
    if (column.high - column.low < LEAST_SWING || column.hasGap) column.low = column.high;
  }
  return columns;
}

// Calls `change(column, columns since the last change, old height, new height)` and joins the results.
function atEachChange(heights, outside, change) {
  let drawn = 0;
  return [...heights, outside].reduce((path, next, i) => {
    const height = heights[i - 1] ?? outside;
    if (next === height) return path;
    const across = i - drawn;
    drawn = i;
    return path + change(i, across, height, next);
  }, "");
}

function areaPath(columns) {
  const heights = columns.map(({ low }) => Math.max(low, 0));
  return `M0 ${HEIGHT}` + atEachChange(heights, 0, (_, across, old, next) => `h${across}v${old - next}`);
}

function swingsPath(columns) {
  const stroke = ({ low, high }, i) =>
    i % SWING_SPACING === 1 && high > low ? `M${i}.5 ${HEIGHT - high}v${high - low}` : "";
  return columns.map(stroke).join("");
}

function linePath(columns, key) {
  return atEachChange(columns.map((column) => column[key]), -1, (i, across, old, next) => {
    const run = old < 0 ? "" : `h${across}`;
    if (next < 0) return run;
    const broken = old < 0 || columns[i].hasGap || columns[i - 1].hasGap;
    return run + (broken ? `M${i} ${HEIGHT - next}` : `v${old - next}`);
  });
}

const shareAcross = (view, record) => (record - view.from) / (view.to - view.from);
const shareDown = (view, level) => 1 - Math.min(1, level / view.ceiling);
const inPercent = (share) => `${100 * share}%`;

function drawAxes(svg, chart, view) {
  const levels = appendShape(svg, "g", { class: "levels" });
  appendShape(levels, "text", { x: -7, y: "100%" }, "0");
  appendShape(levels, "text", { x: -7 }, chart.inBytes ? inUnits(view.ceiling).join("") : exact(view.ceiling));

  let step = 1;
  for (let i = 0; step * (view.ticks ?? RECORD_TICKS) < view.to - view.from; i++) step *= i % 3 === 1 ? 2.5 : 2;
  const records = appendShape(svg, "g", { class: "records" });
  for (let record = Math.ceil(view.from / step) * step; record < view.to; record += step) {
    appendShape(records, "text", { x: inPercent(shareAcross(view, record + 0.5)), y: "100%" }, exact(record));
  }
}

function drawBlindStretch(svg, chart, view) {
  const sampled = chart.steps.at(-1).last;
  const from = Math.max(0, shareAcross(view, sampled + 1));
  if (from >= 0.5) return;
  const blind = appendShape(svg, "g", { class: "blind" });
  appendShape(blind, "rect", { x: inPercent(from), width: inPercent(1 - from), height: "100%" });
  appendShape(blind, "text", { x: inPercent((from + 1) / 2), y: "60%" }, `not measured after record ${exact(sampled)}`);
}

function drawCurves(svg, chart, view) {
  const width = Math.ceil((view.to - view.from) / view.columns);
  const columns = columnsOf(chart, view, width);
  const viewBox = `0 0 ${(view.to - view.from) / width} ${HEIGHT}`;
  const curves = appendShape(svg, "svg", { viewBox, preserveAspectRatio: "none" });
  appendShape(curves, "path", { class: "area", d: areaPath(columns) });
  appendShape(curves, "path", { class: "swings", d: swingsPath(columns) });
  appendShape(curves, "path", { class: "allocation", d: linePath(columns, "allocation") });
  appendShape(curves, "path", { class: "level", d: linePath(columns, "high") });

  const gaps = chart.gaps.filter((gap) => gap >= view.from && gap <= view.to);
  const length = gaps.length > FEW_GAPS ? 0.08 * HEIGHT : HEIGHT;
  const strokes = gaps.map((gap) => `M${(gap - view.from) / width} 0v${length}`);
  if (gaps.length) appendShape(curves, "path", { class: "gap", d: strokes.join("") });
}

function drawMarks(svg, chart, view) {
  const isShown = (record) => record >= view.from && record < view.to;
  const across = (record) => inPercent(shareAcross(view, record + 0.5));
  if (view.ceiling === chart.capacity) appendShape(svg, "line", { class: "capacity", x2: "100%" });
  if (isShown(chart.holder)) {
    appendShape(svg, "line", { class: "holder", x1: across(chart.holder), x2: across(chart.holder), y2: "100%" });
  }
  const peak = chart.steps[peakIndex(chart)];
  if (isShown(peak.record)) {
    appendShape(svg, "circle", { class: "peak", cx: across(peak.record), cy: inPercent(shareDown(view, peak.level)), r: 4 });
  }
  if (chart.other !== undefined && view.to === chart.records) {
    const other = appendShape(svg, "g", { class: "other" });
    const y = inPercent(shareDown(view, chart.other));
    appendShape(other, "line", { x1: "96%", x2: "100%", y1: y, y2: y });
    appendShape(other, "text", { x: "100%", y, dy: -6 }, chart.otherText);
  }
}

function describeScale(chart, ceiling) {
  if (!chart.capacity) return "The capacity is unknown.";
  if (ceiling === chart.capacity) return "The top is the capacity.";
  const share = (100 * ceiling) / chart.usable;
  if (share < 0.01) return "The top is under 0.01% of the capacity.";
  return `The top is only ${Number(share.toPrecision(share < 1 ? 1 : 2))}% of the capacity.`;
}

// `view` has `from`, `to` and `columns`, and may have `ticks` and `toCapacity`.
// This sets its `ceiling`.
function drawChart(figure, chart, view) {
  const svg = figure.querySelector("svg");
  view.ceiling = ceilingOf(chart, view);
  svg.replaceChildren();
  for (const draw of [drawAxes, drawCurves, drawBlindStretch, drawMarks]) draw(svg, chart, view);
  figure.querySelector(".scale").textContent = describeScale(chart, view.ceiling);
}
