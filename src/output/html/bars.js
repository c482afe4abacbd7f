// A row of bars, one for each run, gives its values to a finger and to the keyboard as charts do.

function showBar(row, bar, byFinger) {
  hideDetails();
  cursor = { figure: row, index: [...row.children].indexOf(bar), marker: append(bar, "i") };
  showTooltip(row, bar.ariaLabel);
  const box = bar.getBoundingClientRect();
  placeTooltip(box, box.left + box.width / 2, box.top, byFinger);
}

for (const row of document.querySelectorAll(".bars:not(:empty)")) {
  const bars = [...row.children];
  for (const bar of bars) {
    bar.ariaLabel = bar.title;
    bar.removeAttribute("title");
    bar.tabIndex = -1;
  }
  row.tabIndex = 0;
  let byFinger = false;
  for (const type of ["pointerdown", "pointermove"]) {
    row.addEventListener(type, (event) => {
      byFinger = event.pointerType === "touch";
      showBar(row, bars.findLast((bar) => bar.getBoundingClientRect().left <= event.clientX) ?? bars[0], byFinger);
    });
  }
  row.addEventListener("pointerleave", () => byFinger || hideDetails());
  row.addEventListener("blur", () => byFinger || hideDetails());
  // A tap asks for a value. The table has links for a finger to follow.
  row.addEventListener("click", (event) => byFinger && event.pointerType && event.preventDefault());
  row.addEventListener("keydown", (event) => {
    const at = cursor?.figure === row ? cursor.index : -1;
    if (event.key === "Enter") bars[at]?.click();
    const index = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: bars.length - 1 }[event.key];
    if (index === undefined || hasModifier(event)) return;
    event.preventDefault();
    showBar(row, bars[Math.max(0, Math.min(bars.length - 1, index))], false);
  });
}
