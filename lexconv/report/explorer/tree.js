// The collapsible hierarchy. A class stands under each of its parents; rows are made when opened.

const tree = document.getElementById("tree");
const nodeOfItem = new WeakMap();
let focusable;

function treeItem(node) {
  const several = parents[node].length > 1 && element("span", "faint", `${parents[node].length} parents`);
  const title = [names[node], data.definitions[node]].filter(Boolean).join("\n");
  const name = Object.assign(element("span", "name", word(names[node]), several && " ", several), { title });
  const row = element("div", "row", element("span", "twisty"), name, countOf(node));
  const item = element("li", "", row);
  item.setAttribute("role", "treeitem");
  item.setAttribute("aria-label", `${names[node]}, ${counted(counts[node], "entry", "entries")}`);
  item.tabIndex = -1;
  if (subclasses[node].length) item.setAttribute("aria-expanded", "false");
  nodeOfItem.set(item, node);
  return item;
}

// With these lines, the counts below a class add up to its own.
function remainders(node) {
  const { own, shared, repeats } = divisionOf(node);
  const line = (label, count) => element("div", "remainder", label, element("span", "count", count));
  return [
    own && line(Object.assign(link(ownAddress(node), "", "in no subclass"), { tabIndex: -1 }), number(own)),
    repeats && line(`${number(shared)} counted in several subclasses`, `−${number(repeats)}`),
  ].filter(Boolean);
}

const isOpen = (item) => item.getAttribute("aria-expanded") === "true";
const itemsBelow = (item) => [...(item.children[1]?.children ?? [])];
const itemAbove = (item) => item.parentNode.closest("li");

function setOpen(item, open) {
  if (!item.hasAttribute("aria-expanded")) return;
  if (open && !item.children[1]) {
    item.append(element("ul", "", subclasses[nodeOfItem.get(item)].map(treeItem)));
    item.children[1].setAttribute("role", "group");
    item.append(...remainders(nodeOfItem.get(item)));
  }
  item.setAttribute("aria-expanded", String(open));
}

// Only one row is in the tab order; the arrow keys move among the rest.
function makeCurrent(item) {
  if (focusable) focusable.tabIndex = -1;
  (focusable = item).tabIndex = 0;
  item.firstChild.scrollIntoView({ block: "nearest" });
}

const selectedItem = () => tree.querySelector("[aria-selected]");

// Marks a row and brings it into view. Without one, no row is marked.
function select(item) {
  selectedItem()?.removeAttribute("aria-selected");
  if (!item) return;
  for (let above = itemAbove(item); above; above = itemAbove(above)) setOpen(above, true);
  item.setAttribute("aria-selected", "true");
  makeCurrent(item);
  if (tree.contains(document.activeElement)) item.focus({ preventScroll: true });
}

// A row's way is the classes that lead to it from below the root.
const wayTo = (item) => (itemAbove(item) ? [...wayTo(itemAbove(item)), nodeOfItem.get(item)] : []);

function itemAlong(way) {
  let item = tree.firstChild;
  for (const each of way) {
    if (item) setOpen(item, true);
    item = item && itemsBelow(item).find((child) => nodeOfItem.get(child) === each);
  }
  return item;
}

// A class may have several rows: that of an earlier visit, the current one, or the one below its first parents.
function itemOf(node, earlierWay) {
  const known = [earlierWay && itemAlong(earlierWay), focusable].find((item) => item && nodeOfItem.get(item) === node);
  const way = [];
  for (let each = node; each; each = parents[each][0]) way.unshift(each);
  return known ?? itemAlong(way);
}

function choose(item) {
  makeCurrent(item);
  setOpen(item, true);
  showTree(false);
  location.hash = addressOf(nodeOfItem.get(item));
}

const lastShown = (item) => (isOpen(item) ? lastShown(item.children[1].lastChild) : item);
const nextOutside = (item) => item && (item.nextSibling ?? nextOutside(itemAbove(item)));

// Each gives the row to move to, if any.
const TREE_KEYS = {
  ArrowDown: (item) => (isOpen(item) ? itemsBelow(item)[0] : nextOutside(item)),
  ArrowUp: (item) => (item.previousSibling ? lastShown(item.previousSibling) : itemAbove(item)),
  ArrowRight: (item) => (isOpen(item) ? itemsBelow(item)[0] : setOpen(item, true)),
  ArrowLeft: (item) => (isOpen(item) ? setOpen(item, false) : itemAbove(item)),
  Home: () => tree.firstChild,
  End: () => lastShown(tree.firstChild),
  Enter: choose,
  " ": choose,
};

tree.addEventListener("keydown", (event) => {
  if (!Object.hasOwn(TREE_KEYS, event.key) || event.altKey || event.metaKey) return;
  event.preventDefault();
  const next = TREE_KEYS[event.key](event.target.closest("li"));
  if (next) {
    makeCurrent(next);
    next.focus({ preventScroll: true });
  }
});

tree.addEventListener("click", (event) => {
  const item = event.target.closest(".row")?.parentNode;
  if (item && event.target.className === "twisty") {
    makeCurrent(item);
    setOpen(item, !isOpen(item));
  } else if (item) choose(item);
});

// In a narrow window, the tree is shown in place of the view while this button is pressed.
const treeButton = document.getElementById("to-tree");
const showTree = (isShown) => treeButton.setAttribute("aria-pressed", String(isShown));

function goToTree() {
  showTree(true);
  makeCurrent(focusable);
  focusable.focus({ preventScroll: true });
}

treeButton.addEventListener("click", () => (treeButton.getAttribute("aria-pressed") === "true" ? showTree(false) : goToTree()));

tree.append(treeItem(0));
setOpen(tree.firstChild, true);
makeCurrent(tree.firstChild);
