// The page's links and lists.

const PAGE = 200;

const address = (fields) => `#${new URLSearchParams(fields)}`;

function addressOf(node) {
  if (isClass(node)) return address({ class: names[node] });
  return address(rankOf(node) > 1 ? { entry: names[node], n: rankOf(node) } : { entry: names[node] });
}

const ownAddress = (node) => `${addressOf(node)}&own`;

function link(href, className, ...content) {
  return Object.assign(element("a", className, ...content), { href });
}

// Homographs are numbered, as in a dictionary.
const nodeName = (node) => [word(names[node] || "(no name)"), isHomograph(node) && element("sup", "", String(rankOf(node)))];
const nodeLink = (node, className) => link(addressOf(node), className, nodeName(node));
const countOf = (node) => element("span", "count", number(counts[node]));
const nodeItem = (node) => (isClass(node) ? [nodeLink(node), " ", countOf(node)] : [nodeLink(node)]);

function valueWords(pair) {
  const [, kind] = pairs[pair];
  if (kind === "group") return sentence(bareText(pair));
  return kind === "string" ? ["“", word(bareText(pair)), "”"] : [word(bareText(pair))];
}

const pairWords = (pair) => [...sentence(pathLabel(pathOf(pair))), " = ", ...valueWords(pair)];

function pairLink(pair, className, content) {
  const [path, kind, value] = pairs[pair];
  return link(address({ path: paths[path], kind, value }), className, content);
}

// For each paged list, the function that lengthens it to a given number of items.
const lengtheners = new WeakMap();

// A long list is shown a page at a time, which keeps a large lexicon quick.
const listsInView = () => [...document.querySelectorAll("main ul")];
const shownLength = (list) => list.querySelectorAll(":scope > :not(.rest)").length;

function pagedList(items, render, className = "names") {
  const list = element("ul", className);
  const more = element("button");
  const rest = element("li", "rest", more);
  let shown = 0;
  const lengthen = (length) => {
    rest.remove();
    for (; shown < Math.min(length, items.length); shown++) list.append(element("li", "", render(items[shown])));
    more.textContent = `${number(items.length - shown)} more…`;
    if (shown < items.length) list.append(rest);
  };
  more.onclick = () => {
    const firstNew = shown;
    lengthen(2 * shown + PAGE);
    list.children[firstNew].querySelector("a").focus();
  };
  lengtheners.set(list, lengthen);
  lengthen(PAGE);
  return list;
}

function section(heading, items, render, className) {
  if (!items.length) return null;
  const title = element("h2", "", `${heading} (${number(items.length)})`);
  return element("section", "", title, pagedList(items, render, className));
}
