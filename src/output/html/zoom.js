// The enlarged chart, which zooms and pans.

const FEWEST_RECORDS = 8;
const LEAST_DRAG_PIXELS = 8;

const dialog = append(document.body, "dialog", { ariaLabel: "Enlarged chart" });
const stage = append(dialog, "div");
const controls = append(dialog, "form", { method: "dialog" });
const shownRange = append(controls, "output");
let enlarged = null;

// Shows `count` records from `from`, as far as the run allows. The cursor stays if it is in view.
function showRange(from, count) {
  const { chart, view } = stateOf(enlarged);
  const kept = cursor;
  count = Math.min(chart.records, Math.max(FEWEST_RECORDS, Math.round(count)));
  view.from = Math.max(0, Math.min(chart.records - count, Math.round(from)));
  view.to = view.from + count;
  view.columns = Math.ceil(enlarged.querySelector("svg").getBoundingClientRect().width / 2);
  view.ticks = Math.ceil(view.columns / 50);
  hideDetails();
  drawChart(enlarged, chart, view);
  shownRange.textContent = `Records ${exact(view.from)} to ${exact(view.to - 1)} of ${exact(chart.records)}`;
  if (kept?.figure === enlarged && isInView(kept.index)) showDetails(enlarged, kept.index, kept.byFinger);
}

function isInView(index) {
  const { chart, view } = stateOf(enlarged);
  const share = shareAcross(view, positionOf(chart.steps[index]));
  return share >= 0 && share <= 1;
}

// The record `around` stays where it is. Without one, that is the cursor's, or the middle.
function zoom(factor, around) {
  const { chart, view } = stateOf(enlarged);
  around ??= cursor ? positionOf(chart.steps[cursor.index]) : (view.from + view.to) / 2;
  const count = Math.max(FEWEST_RECORDS, (view.to - view.from) / factor);
  showRange(around - shareAcross(view, around) * count, count);
}

function pan(share) {
  const { view } = stateOf(enlarged);
  showRange(view.from + share * (view.to - view.from), view.to - view.from);
}

function reveal(index) {
  const { chart, view } = stateOf(enlarged);
  const count = view.to - view.from;
  if (!isInView(index)) showRange(positionOf(chart.steps[index]) - count / 2, count);
}

function switchScale() {
  const { view } = stateOf(enlarged);
  view.toCapacity = !view.toCapacity;
  pan(0);
}

const ACTIONS = [
  { label: "Zoom in", keys: ["+", "="], act: () => zoom(4) },
  { label: "Zoom out", keys: ["-"], act: () => zoom(1 / 4) },
  { label: "Earlier", keys: ["PageUp"], act: () => pan(-0.5) },
  { label: "Later", keys: ["PageDown"], act: () => pan(0.5) },
  { label: "Whole run", keys: ["0"], act: () => showRange(0, Infinity) },
  { label: "Scale", keys: ["s"], act: switchScale },
];

for (const { label, keys, act } of ACTIONS) {
  append(controls, "button", { type: "button", textContent: label, title: `Key: ${keys[0]}`, onclick: act });
}
append(controls, "button", { textContent: "Close" });
append(controls, "p", {
  className: "muted with-mouse",
  textContent: "Drag or scroll to zoom, or press + and -; 0 shows the whole run. Left and Right step through " +
    "the records, p goes to the peak, h to the holder, s switches the scale, and Esc closes.",
});
append(controls, "p", { className: "muted with-touch", textContent: "Touch for a value. Pinch to zoom." });

dialog.addEventListener("keydown", (event) => {
  const action = !hasModifier(event) && ACTIONS.find(({ keys }) => keys.includes(event.key));
  if (!action) return;
  event.preventDefault();
  action.act();
});
dialog.addEventListener("close", () => cursor?.figure === enlarged && hideDetails());
dialog.addEventListener("pointerdown", (event) => event.target === dialog && dialog.close());

function zoomByWheel(figure) {
  figure.addEventListener("wheel", (event) => {
    event.preventDefault();
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) pan(event.deltaX / 500);
    else zoom(event.deltaY < 0 ? 1.5 : 1 / 1.5, recordAt(figure, event.clientX));
  }, { passive: false });
}

function zoomByDrag(figure) {
  let drag = null;
  const rangeTo = (event) => [drag.x, event.clientX].map((x) => recordAt(figure, x)).sort((a, b) => a - b);
  figure.addEventListener("pointerdown", (event) => {
    if (event.pointerType === "touch" || event.button !== 0) return;
    drag = { x: event.clientX, band: appendShape(figure.querySelector("svg"), "rect", { class: "selection" }) };
    figure.setPointerCapture(event.pointerId);
  });
  figure.addEventListener("pointermove", (event) => {
    if (!drag) return;
    const [from, to] = rangeTo(event).map((record) => shareAcross(stateOf(figure).view, record));
    drag.band.setAttribute("x", inPercent(from));
    drag.band.setAttribute("width", inPercent(to - from));
  });
  figure.addEventListener("lostpointercapture", (event) => {
    if (!drag) return;
    const [from, to] = rangeTo(event);
    drag.band.remove();
    if (Math.abs(event.clientX - drag.x) >= LEAST_DRAG_PIXELS) showRange(from, to - from);
    drag = null;
  });
}

// Each of two fingers keeps hold of the record that it came down on.
function zoomByPinch(figure) {
  const fingers = new Map();
  figure.addEventListener("pointerdown", (event) => {
    if (event.pointerType !== "touch") return;
    fingers.set(event.pointerId, { x: event.clientX });
    for (const finger of fingers.values()) finger.record = recordAt(figure, finger.x);
  });
  figure.addEventListener("pointermove", (event) => {
    if (!fingers.has(event.pointerId)) return;
    fingers.get(event.pointerId).x = event.clientX;
    const [a, b] = fingers.values();
    const perPixel = b && (b.record - a.record) / (b.x - a.x);
    if (!(perPixel > 0)) return;
    const box = figure.querySelector("svg").getBoundingClientRect();
    hideDetails();
    showRange(a.record - (a.x - box.left) * perPixel, box.width * perPixel);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    figure.addEventListener(type, (event) => fingers.delete(event.pointerId));
  }
}

function enlarge(figure) {
  const { chart, view } = stateOf(figure);
  const start = cursor?.figure === figure ? cursor : { index: peakIndex(chart) };
  hideDetails();
  enlarged = figure.cloneNode(true);
  enlarged.removeAttribute("id");
  enlarged.querySelector("button").remove();
  states.set(enlarged, { chart, view: { ...view } });
  makeInspectable(enlarged, reveal);
  for (const listen of [zoomByWheel, zoomByDrag, zoomByPinch]) listen(enlarged);
  stage.replaceChildren(enlarged);
  figure.focus({ preventScroll: true }); // where the focus returns when the dialog closes
  dialog.showModal();
  showRange(0, Infinity);
  showDetails(enlarged, start.index, start.byFinger);
  enlarged.focus();
}
