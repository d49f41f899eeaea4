// The address says what is shown, so every view has a link that can be shared.

const searchBox = document.getElementById("search");
const lexiconTitle = document.title;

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
  return node >= 0 && { parts: fields.has("own") ? ownEntriesView(node) : classView(node), node };
}

function show() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const hadFocus = view.contains(document.activeElement);
  leavePlace();
  const place = enterPlace();
  const { parts, node } = viewAt(fields) || { parts: [heading("Not found"), remark("This lexicon has nothing at that address.")] };
  showTree(false);
  view.replaceChildren(...parts.filter(Boolean));
  listsInView().forEach((list, i) => lengtheners.get(list)(place.lengths[i] ?? 0));
  fitToWindow();
  view.scrollTo(0, place.scrollTop);
  select(node !== undefined && itemOf(node, place.way));
  document.title = `${parts[0].textContent} – ${lexiconTitle}`;
  const query = fields.get("search") ?? "";
  if (searchBox.value !== query) searchBox.value = query;
  const focused = linksInView()[place.focused];
  if (hadFocus || (focused && document.activeElement === document.body)) (focused ?? view).focus({ preventScroll: true });
}

searchBox.addEventListener("input", () => {
  // One search is one step in the history, however many letters it has.
  const isSameSearch = location.hash.startsWith("#search=");
  history[isSameSearch ? "replaceState" : "pushState"](newStep(), "", address({ search: searchBox.value }));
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
  } else if (event.key === "Escape") {
    // A browser would empty the search box, and leave its results.
    event.preventDefault();
    goToTree();
  }
});

document.getElementById("figures").textContent = [
  counted(names.length - classCount, "entry", "entries"),
  counted(classCount, "class", "classes"),
  `size ${number(data.size)} (flat ${number(data.flatSize)})`,
].join(" · ");
document.getElementById("to-sketch").hidden = !data.sketch.length;
addEventListener("popstate", show);
show();
