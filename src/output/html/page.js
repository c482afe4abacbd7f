// Wires up the charts, and folds and unfolds runs.

for (const figure of document.querySelectorAll(".chart")) {
  let byFinger = false;
  makeInspectable(figure);
  append(figure.querySelector("figcaption"), "button", { textContent: "Zoom", tabIndex: -1 });
  figure.addEventListener("pointerdown", (event) => (byFinger = event.pointerType === "touch"));
  // A tap asks for a value, so a finger enlarges only with the button.
  figure.addEventListener("click", (event) => (!byFinger || event.target.closest("button")) && enlarge(figure));
  figure.addEventListener("keydown", (event) => {
    if (hasModifier(event) || !["Enter", " ", "+"].includes(event.key)) return;
    event.preventDefault();
    enlarge(figure);
  });
}
for (const legend of document.querySelectorAll(".legend")) {
  append(legend, "em", { className: "with-mouse", textContent: "Hover for values; click or press Enter to zoom." });
  append(legend, "em", { className: "with-touch", textContent: "Touch a chart for its values." });
}

// The page comes with every run unfolded, so that it reads and prints whole without a script.
const runs = [...document.querySelectorAll("details.run")];
for (const run of runs.slice(1)) run.open = false;

function goTo(hash) {
  const target = document.getElementById(hash.slice(1));
  const run = target?.closest("details");
  if (!run) return;
  run.open = true;
  target.scrollIntoView();
}
// A link to where the address already points causes no hashchange.
addEventListener("click", (event) => event.defaultPrevented || goTo(event.target.closest("a")?.hash ?? ""));
addEventListener("hashchange", () => goTo(location.hash));
goTo(location.hash);

let foldedBeforePrint = [];
addEventListener("beforeprint", () => {
  foldedBeforePrint = runs.filter((run) => !run.open);
  for (const run of foldedBeforePrint) run.open = true;
});
addEventListener("afterprint", () => {
  for (const run of foldedBeforePrint) run.open = false;
});
