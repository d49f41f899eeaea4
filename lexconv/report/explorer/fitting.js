// Makes a view fit the window or the paper.

// In CSS pixels, what A4 and US Letter leave between margins of 20 mm.
const PAPER_WIDTH = 640;
// A longer list is printed with the number of items that it leaves out.
const MOST_PRINTED = 5000;

function leastWidth(figure) {
  figure.style.width = "min-content";
  const width = figure.offsetWidth;
  figure.style.width = "";
  return width;
}

// Labels wrap by themselves. If that is not enough, values go below their features, and then all shrinks.
function fitFigure(figure, room) {
  figure.style.zoom = "";
  figure.classList.remove("stacked");
  figure.classList.toggle("stacked", leastWidth(figure) > room);
  figure.style.zoom = Math.min(1, room / leastWidth(figure));
}

function fitToWindow() {
  // A heading is as wide as the view's text.
  for (const figure of document.querySelectorAll(".figure")) fitFigure(figure, document.querySelector("h1").clientWidth);
}

// The page still has the window's layout at this point, so the paper cannot be measured.
function fitToPaper() {
  for (const figure of document.querySelectorAll(".figure")) fitFigure(figure, PAPER_WIDTH);
  for (const list of listsInView()) lengtheners.get(list)(MOST_PRINTED);
}

new ResizeObserver(fitToWindow).observe(document.querySelector("main"), { box: "border-box" });
addEventListener("beforeprint", fitToPaper);
addEventListener("afterprint", fitToWindow);
