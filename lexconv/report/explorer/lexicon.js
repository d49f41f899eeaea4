// The hierarchy, and what can be asked of it. A node is a number: classes first, then entries.

const data = JSON.parse(document.getElementById("data").textContent);
const { names, parents, stated, paths, pairs, counts, classCount } = data;

const isClass = (node) => node < classCount;
const pathOf = (pair) => pairs[pair][0];
const pathLabel = (path) => paths[path] || "{type}";

const subclasses = counts.map(() => []);
const ownEntries = counts.map(() => []);
parents.forEach((above, node) => {
  for (const parent of above) (isClass(node) ? subclasses : ownEntries)[parent].push(node);
});
for (const list of subclasses) list.sort((a, b) => counts[b] - counts[a]);

// Node 0 is the root, and parents come before their children, so no recursion is needed.
function lineage(node) {
  const found = new Set([node]);
  for (const each of found) for (const parent of parents[each]) found.add(parent);
  return [...found].sort((a, b) => a - b);
}

function membersOf(node) {
  const below = new Set([node]);
  for (const each of below) for (const child of subclasses[each]) below.add(child);
  return [...below].flatMap((each) => ownEntries[each]).sort((a, b) => a - b);
}

// A fact is a pair, the node that states it, and the fact that it overrides, if any.
function factsOf(node) {
  const known = new Map();
  for (const each of lineage(node)) {
    const facts = new Map();
    for (const parent of [...parents[each]].reverse()) {
      for (const [path, fact] of known.get(parent)) facts.set(path, fact);
    }
    for (const pair of stated[each]) {
      const earlier = facts.get(pathOf(pair));
      const overrides = earlier?.pair === pair ? earlier.overrides : earlier;
      facts.set(pathOf(pair), { pair, origin: each, overrides });
    }
    const factFor = (pair) => (facts.get(pathOf(pair))?.pair === pair ? facts.get(pathOf(pair)) : { pair });
    const unified = data.unified[each]?.map((pair) => [pathOf(pair), factFor(pair)]);
    known.set(each, unified ? new Map(unified) : facts);
  }
  return [...known.get(node)].sort(([a], [b]) => a - b).map(([, fact]) => fact);
}

function entriesWith(pair) {
  const path = pathOf(pair);
  const held = [];
  names.forEach((_, node) => {
    const own = (data.unified[node] ?? stated[node]).find((each) => pathOf(each) === path);
    const above = node in data.unified ? [] : parents[node];
    held[node] = own ?? held[above.find((parent) => held[parent] !== undefined)];
  });
  return [...held.keys()].filter((node) => !isClass(node) && held[node] === pair);
}

const bareText = (pair) => data.wordings[pair] ?? pairs[pair][2];
const valueText = (pair) => (pairs[pair][1] === "string" ? `“${bareText(pair)}”` : bareText(pair));

const patterns = new Set(data.patterns);

// The whole form of each of a node's patterns, by its pair. word_forms.py explains the edits.
function wordForms(node) {
  const { edits, blocks, paradigms, ofNode } = data.forms;
  const own = paradigms[ofNode[node]]?.flatMap((block) => blocks[block]);
  const cells = factsOf(node).filter(({ pair }) => patterns.has(pair));
  const letters = [...names[node]];
  return new Map(
    cells.map(({ pair }, i) => {
      const [kept, cut, text, dropped, prefix] = edits[own[i]];
      letters.splice(letters.length - kept - cut, cut, ...text);
      letters.splice(0, dropped, ...prefix);
      return [pair, letters.join("")];
    }),
  );
}

// Homographs are told apart by their rank among the entries of one name.
function namesakes(name) {
  const found = [];
  for (let node = classCount; (node = names.indexOf(name, node)) >= 0; node++) found.push(node);
  return found;
}

let ranks;
function rankOf(entry) {
  if (!ranks) {
    const seen = new Map();
    ranks = names.map((name, node) => !isClass(node) && seen.set(name, (seen.get(name) ?? 0) + 1).get(name));
  }
  return ranks[entry];
}

const folded = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
let index;

// Ignores case and accents. Whole names come first, then beginnings.
function search(query) {
  index ??= { names: names.map(folded), paths: paths.map(folded), values: pairs.map((_, i) => folded(bareText(i))) };
  const wanted = folded(query.trim());
  const ranked = (texts, typed, matches) => {
    const rank = (i) => (typed(i) === query ? 0 : texts[i] === wanted ? 1 : texts[i].startsWith(wanted) ? 2 : 3);
    return [...texts.keys()].filter(matches).sort((a, b) => rank(a) - rank(b));
  };
  const nodes = ranked(index.names, (i) => names[i], (i) => index.names[i].includes(wanted));
  const words = wanted.split(/[\s=:]+/).filter(Boolean);
  const inPair = (i) => (word) => index.values[i].includes(word) || index.paths[pathOf(i)].includes(word);
  const fits = (i) => index.values[i].includes(wanted) || (words.length > 0 && words.every(inPair(i)));
  return {
    classes: nodes.filter(isClass),
    entries: nodes.filter((node) => !isClass(node)),
    values: ranked(index.values, bareText, fits),
  };
}
