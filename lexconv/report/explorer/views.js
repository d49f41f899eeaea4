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
  const inNone = own > 0 && link(ownAddress(node), "", `${counted(own, "is", "are")} in no subclass`);
  const inSeveral = shared > 0 && `${counted(shared, "is", "are")} in several subclasses`;
  return (inNone || inSeveral) && remark("Of its entries, ", inNone, inNone && inSeveral && ", and ", inSeveral, ".");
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

const ownEntriesView = (node) => [
  heading(...nodeName(node), ": in no subclass"),
  remark("The entries that stand directly in ", nodeLink(node)),
  section("Entries", ownEntries[node], nodeItem),
];

const findingWords = ({ finding, evidence }) => [": ", ...withBlanks(finding), element("div", "faint", withBlanks(evidence))];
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
    section("Equations that steer its rules", data.equations[node] ?? [], sentence, "names lines own"),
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

// An entry with those of its forms that fit a query best, each followed by its cells.
function inflectedItem(entry, query) {
  const fit = bestFit(searchableForms(entry), query);
  const isForm = (text) => bestFit(variantsOf(text), query) === fit;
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
  // Each section goes with the texts of its first result, since the one with the best of them leads.
  const sections = [
    [section("Entries", found.entries, entryItem, "names lines"), () => [names[found.entries[0]]]],
    [section("Entries with such a form", found.inflected, (entry) => inflectedItem(entry, query), "names lines"), () => searchableForms(found.inflected[0])],
    [section("Classes", found.classes, nodeItem), () => [names[found.classes[0]]]],
    [section("Values", found.values, valueItem, "names lines"), () => [bareText(found.values[0])]],
  ].filter(([made]) => made);
  const place = ([, texts]) => (bestFit(texts(), query) < 0 ? PART : bestFit(texts(), query));
  return [heading("Search: ", word(query)), ...ranked(sections, place).map(([made]) => made), !sections.length && remark("Nothing matches.")];
}

function mistakesView() {
  const score = (doubt) => (doubt.isExact ? "exact" : doubt.score.toFixed(3));
  const line = (doubt) => [element("span", "count", score(doubt)), nodeLink(doubt.node), ...findingWords(doubt)];
  return [
    heading("Likely mistakes"),
    remark("The values that fit the rest of the lexicon worst, each with its estimated chance of being a mistake. Some will be true exceptions."),
    data.mistakes.some((doubt) => doubt.isExact) && remark("An exact finding is made by rule, and may still be meant."),
    section("Likeliest first", data.mistakes, line, "names lines scored") ?? remark("No value stands out."),
  ];
}
