// What the right-hand side can show. Each view is a list of elements.

// From this score on, a doubt is marked in its entry as a possible mistake.
const SERIOUS = 0.1;

const heading = (text) => element("h1", "", text);
const remark = (...parts) => element("p", "faint", parts);

function ancestry(node) {
  const ancestors = lineage(node);
  const labelled = (each) => [originLink(each, ancestors), " ", countOf(each)];
  return section("Inherits from", ancestors.slice(0, -1), labelled, "names lineage");
}

const definitionOf = (node) =>
  data.definitions[node] && element("p", "definition", element("span", "faint", "Definition: "), data.definitions[node]);

// What a person wrote about the node: a comment, a docstring or both.
const prose = (node) =>
  [data.comments[node], data.docstrings[node]].filter(Boolean).map((text) => element("p", "prose", text));

function figure(node, doubtedPaths = []) {
  const isInProse = (fact) => data.docstrings[node] && pathOf(fact.pair) === data.docstringPath;
  const facts = factsOf(node).filter((fact) => !isInProse(fact));
  if (!facts.length) return [remark("It states nothing and inherits nothing.")];
  const key = `Bold: stated by this ${isClass(node) ? "class" : "entry"}. A label names the class that a value comes from.`;
  return [matrixOf(node, facts, doubtedPaths), remark(key)];
}

function classView(node) {
  const sizes = `${counted(counts[node], "entry", "entries")}, stating ${counted(stated[node].length, "pair", "pairs")}`;
  return [
    heading(names[node]),
    remark(`Class of ${sizes}`),
    definitionOf(node),
    ...prose(node),
    section("Parents", parents[node], nodeItem),
    ...figure(node),
    section("Subclasses", subclasses[node], nodeItem),
    section("Members", membersOf(node), nodeItem),
  ];
}

const doubtNote = ({ finding, evidence }, verdict, className) =>
  element("p", className, `${verdict}: ${finding}`, element("div", "faint", evidence));

function entryView(node) {
  const doubts = data.mistakes.filter((mistake) => mistake.node === node);
  const serious = doubts.filter((doubt) => doubt.score >= SERIOUS);
  const homographs = namesakes(names[node]).filter((other) => other !== node);
  return [
    heading(names[node]),
    remark("Entry of class ", nodeLink(parents[node][0])),
    ...prose(node),
    ...serious.map((doubt) => doubtNote(doubt, "Possible mistake", "doubt")),
    ...figure(node, serious.map((doubt) => doubt.path)),
    ...doubts.slice(serious.length).map((doubt) => doubtNote(doubt, "A slight doubt", "doubt slight")),
    ancestry(node),
    section("Homographs", homographs, (other) => [nodeLink(other), " ", element("span", "count", names[parents[other][0]])]),
  ];
}

const pairText = (pair) => `${pathLabel(pathOf(pair))} = ${valueText(pair)}`;

function valueView(pair) {
  const stating = [...counts.keys()].filter((node) => stated[node].includes(pair));
  return [
    heading(pairText(pair)),
    section("Classes that state it", stating, nodeItem),
    section("Entries that have it", entriesWith(pair), nodeItem),
  ];
}

function searchView(query) {
  const found = search(query);
  const sections = [
    section("Entries", found.entries, nodeItem),
    section("Classes", found.classes, nodeItem),
    section("Values", found.values, (pair) => pairLink(pair, "", pairText(pair))),
  ];
  return [heading(`Search: ${query}`), ...sections, !sections.some(Boolean) && remark("Nothing matches.")];
}

function mistakesView() {
  const line = ({ node, finding, evidence, score }) => [
    element("span", "count", score.toFixed(3)),
    nodeLink(node),
    `: ${finding}`,
    element("div", "faint", evidence),
  ];
  return [
    heading("Likely mistakes"),
    remark("The values that fit the rest of the lexicon worst, each with its estimated chance of being a mistake. Some will be true exceptions."),
    section("Likeliest first", data.mistakes, line, "names lines") ?? remark("No value stands out."),
  ];
}
