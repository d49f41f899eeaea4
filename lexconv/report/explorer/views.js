// What the right-hand side can show. Each view is a list of elements.

// From this score on, a doubt is marked in its entry as a possible mistake.
const SERIOUS = 0.1;

const MOST_DISTINGUISHING_PAIRS = 3;
const MOST_NAMED_BEARERS = 3;

const heading = (...parts) => element("h1", "", ...parts);
const remark = (...parts) => element("p", "faint", parts);

function ancestry(node) {
  const ancestors = lineage(node);
  const labelled = (each) => [originLink(each, ancestors), " ", countOf(each)];
  return section("Inherits from", ancestors.slice(0, -1), labelled, "names lineage");
}

const definitionOf = (node) =>
  data.definitions[node] && element("p", "definition", element("span", "faint", "Definition: "), sentence(data.definitions[node]));

// What a person wrote about the node: a comment, a docstring or both.
const prose = (node) =>
  [data.comments[node], data.docstrings[node]].filter(Boolean).map((text) => element("p", "prose", text));

function figures(node, doubtedPaths = []) {
  const isInProse = (fact) => data.docstrings[node] && pathOf(fact.pair) === data.docstringPath;
  const facts = factsOf(node).filter((fact) => isShown(fact.pair) && !isInProse(fact));
  if (!facts.length) return [remark("It states nothing and inherits nothing.")];
  const display = factDisplay(node, doubtedPaths);
  const cells = new Set(paradigmFacts(facts));
  const others = withoutRepeatedAffixes(facts.filter((fact) => !cells.has(fact)));
  return [
    others.length > 0 && matrixOf(others, display),
    cells.size > 0 && paradigmOf([...cells], display),
    remark(`Bold: stated by this ${isClass(node) ? "class" : "entry"}. A label names the class that a value comes from.`),
  ];
}

function division(node) {
  const { own, shared } = divisionOf(node);
  const clauses = [own && `${counted(own, "is", "are")} in no subclass`, shared && `${counted(shared, "is", "are")} in several subclasses`];
  return clauses.some(Boolean) && remark(`Of its entries, ${clauses.filter(Boolean).join(", and ")}.`);
}

const annotated = (node, ...notes) => [...nodeItem(node), ...(notes.some(Boolean) ? [" ", element("span", "note", ...notes)] : [])];
const subclassItem = (node) => annotated(node, data.definitions[node] && sentence(data.definitions[node]));

function classView(node) {
  const sizes = `${counted(counts[node], "entry", "entries")}, stating ${counted(stated[node].filter(isShown).length, "pair", "pairs")}`;
  return [
    heading(nodeName(node)),
    remark(`Class of ${sizes}`),
    definitionOf(node),
    ...prose(node),
    section("Parents", parents[node], nodeItem),
    ...figures(node),
    section("Subclasses", subclasses[node], subclassItem, "names lines"),
    subclasses[node].length > 0 && division(node),
    section("Members", membersOf(node), nodeItem),
  ];
}

const findingWords = ({ finding, evidence }) => [": ", ...sentence(finding), element("div", "faint", sentence(evidence))];
const doubtNote = (doubt, verdict, className) => element("p", className, verdict, findingWords(doubt));

// An entry with its class, and with what tells it from its homographs there.
function entryItem(entry) {
  const differences = distinguishingPairs(entry).slice(0, MOST_DISTINGUISHING_PAIRS);
  return annotated(entry, word(names[parents[entry][0]]), ...differences.map((pair) => [", ", ...pairWords(pair)]));
}

function entryView(node) {
  const doubts = data.mistakes.filter((mistake) => mistake.node === node);
  const serious = doubts.filter((doubt) => doubt.score >= SERIOUS);
  const homographs = entriesNamed(names[node]).filter((other) => other !== node);
  return [
    heading(nodeName(node)),
    remark("Entry of class ", nodeLink(parents[node][0])),
    ...prose(node),
    ...serious.map((doubt) => doubtNote(doubt, "Possible mistake", "doubt")),
    ...figures(node, serious.map((doubt) => doubt.path)),
    ...doubts.slice(serious.length).map((doubt) => doubtNote(doubt, "A slight doubt", "doubt slight")),
    ancestry(node),
    section("Homographs", homographs, entryItem, "names lines"),
  ];
}

const sketchView = () => [heading("Grammar sketch"), ...data.sketch.map(sketchSection)];

function valueView(pair) {
  return [
    heading(pairWords(pair)),
    section("Classes that state it", nodesStating(pair).filter(isClass), nodeItem),
    section("Entries that have it", entriesWith(pair), nodeItem),
  ];
}

// An entry with those of its forms that pass a test, each followed by its cells.
function inflectedItem(entry, isForm) {
  const forms = wordForms(entry);
  const formOf = (pair) => (forms.has(pair) ? uncut(forms.get(pair)) : bareText(pair));
  const built = factsOf(entry).map(({ pair }) => pair).filter((pair) => forms.has(pair) || cellPaths.has(pathOf(pair)));
  const notes = grouped(built.filter((pair) => isForm(formOf(pair))), formOf).map((alike, i) => [
    i > 0 && "; ",
    element("i", "", word(formOf(alike[0]))),
    ...sentence(` (${alike.map((pair) => paths[pathOf(pair)]).join(", ")})`),
  ]);
  return annotated(entry, ...notes);
}

// A value that only a few entries have, such as a spelling or a gloss, leads straight to them.
function valueItem(pair) {
  const bearers = nodesStating(pair);
  const areNamed = bearers.length <= MOST_NAMED_BEARERS && !bearers.some(isClass);
  const links = areNamed ? bearers.flatMap((entry, i) => [i ? ", " : "in ", nodeLink(entry)]) : [];
  return [pairLink(pair, "", pairWords(pair)), links.length > 0 && element("span", "note", " ", links)];
}

function searchView(query) {
  const found = search(query);
  const sections = [
    section("Entries", found.entries, entryItem, "names lines"),
    section("Entries with such a form", found.inflected, (entry) => inflectedItem(entry, found.isForm), "names lines"),
    section("Classes", found.classes, nodeItem),
    section("Values", found.values, valueItem, "names lines"),
  ];
  return [heading("Search: ", word(query)), ...sections, !sections.some(Boolean) && remark("Nothing matches.")];
}

function mistakesView() {
  const score = (doubt) => (doubt.isExact ? "exact" : doubt.score.toFixed(3));
  const line = (doubt) => [element("span", "count", score(doubt)), nodeLink(doubt.node), ...findingWords(doubt)];
  const cut = `The list stops at ${number(data.mistakes.length)} findings. “lexconv audit --limit 0” lists them all.`;
  return [
    heading("Likely mistakes"),
    remark("The values that fit the rest of the lexicon worst, each with its estimated chance of being a mistake. Some will be true exceptions."),
    data.mistakes.some((doubt) => doubt.isExact) && remark("An exact finding is made by rule, and may still be meant."),
    section("Likeliest first", data.mistakes, line, "names lines scored") ?? remark("No value stands out."),
    data.hasMoreMistakes && remark(cut),
  ];
}
