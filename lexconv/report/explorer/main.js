// The address says what is shown, so every view has a link that can be shared.

const view = document.getElementById("view");
const searchBox = document.getElementById("search");
const lexiconTitle = document.title;

// Browsers go back no further than this.
const MOST_VISITS = 50;

// A visit is a step in the history: its elements, its row in the tree, and where the reader left it.
// The browser restores none of that, since the view scrolls apart from the page.
const visits = new Map();
let currentVisit;

// Gives the view's elements and the class that it is about, or nothing for a wrong address.
function viewAt(fields) {
  if (fields.has("mistakes")) return { parts: mistakesView() };
  if (fields.has("sketch")) return data.sketch.length > 0 && { parts: sketchView() };
  if (fields.get("search")) return { parts: searchView(fields.get("search")) };
  if (fields.has("path")) {
    const [path, kind, text] = ["path", "kind", "value"].map((name) => fields.get(name));
    const pair = pairs.findIndex((each) => each[2] === text && each[1] === kind && paths[each[0]] === path);
    return pair >= 0 && { parts: valueView(pair) };
  }
  if (fields.has("entry")) {
    const entry = entriesNamed(fields.get("entry"))[(fields.get("n") ?? 1) - 1];
    return entry && { parts: entryView(entry), node: parents[entry][0] };
  }
  const node = fields.has("class") ? classNamed(fields.get("class")) : 0;
  return node >= 0 && { parts: classView(node), node };
}

function newVisit(fields) {
  const { parts, node } = viewAt(fields) || { parts: [heading("Not found"), remark("This lexicon has nothing at that address.")] };
  const visit = { parts: parts.filter(Boolean), item: node !== undefined && itemOf(node), scrollTop: 0 };
  // The history outlives a reload, so a counter would repeat its keys.
  const key = history.state ?? Math.random();
  history.replaceState(key, "");
  visits.set(key, visit);
  if (visits.size > MOST_VISITS) visits.delete(visits.keys().next().value);
  return visit;
}

function show() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const focused = view.contains(document.activeElement) && document.activeElement;
  if (currentVisit) Object.assign(currentVisit, { scrollTop: view.scrollTop, focused });
  currentVisit = visits.get(history.state) ?? newVisit(fields);
  view.replaceChildren(...currentVisit.parts);
  fitToWindow();
  view.scrollTo(0, currentVisit.scrollTop);
  select(currentVisit.item);
  document.title = `${currentVisit.parts[0].textContent} – ${lexiconTitle}`;
  const query = fields.get("search") ?? "";
  if (searchBox.value !== query) searchBox.value = query;
  if (focused) (currentVisit.focused || view).focus({ preventScroll: true });
}

searchBox.addEventListener("input", () => {
  // One search is one step in the history, however many letters it has.
  const isSameSearch = location.hash.startsWith("#search=");
  if (isSameSearch) visits.delete(history.state);
  history[isSameSearch ? "replaceState" : "pushState"](null, "", address({ search: searchBox.value }));
  show();
});

document.getElementById("search-form").addEventListener("submit", (event) => {
  event.preventDefault();
  view.querySelector("a")?.focus();
});

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== searchBox && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    searchBox.select();
    searchBox.focus();
  } else if (event.key === "Escape") focusable.focus();
});

document.getElementById("figures").textContent = [
  counted(names.length - classCount, "entry", "entries"),
  counted(classCount, "class", "classes"),
  `size ${number(data.size)} (flat ${number(data.flatSize)})`,
].join(" · ");
document.getElementById("to-sketch").hidden = !data.sketch.length;
addEventListener("popstate", show);
show();
