// The hierarchy, and what can be asked of it. A node is a number: classes first, then entries.

const data = JSON.parse(document.getElementById("data").textContent);
const { names, parents, stated, paths, pairs, counts, classCount } = data;

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return [...groups.values()];
}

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

// Why the counts of a class's subclasses may not add up to its own: some entries are in none of
// them, and some in several. `repeats` is how many times too often those are counted.
function divisionOf(node) {
  const own = ownEntries[node].length;
  const repeats = subclasses[node].reduce((sum, child) => sum + counts[child], own) - counts[node];
  const copies = repeats ? grouped(subclasses[node].flatMap(membersOf), (entry) => entry) : [];
  return { own, repeats, shared: copies.filter((each) => each.length > 1).length };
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

const patterns = new Set(data.patterns);

// Some pairs only serve to build forms. rules.py explains these switches and calls.
const unshown = new Set(data.unshown);
const isShown = (pair) => !unshown.has(pair);

const affixPaths = new Set(data.affixPaths);

// The text that each call or affix gives at a node, by its path.
function callTexts(node) {
  const given = factsOf(node).map(({ pair }) => pairs[pair]);
  const fills = ([path, kind]) => (path in data.calls || affixPaths.has(path)) && kind !== "absent";
  return new Map(given.filter(fills).map(([path, , text]) => [path, text]));
}

// The paths of the cells whose form was not recorded.
const gapsOf = (node) => new Set(stated[node].flatMap((pair) => data.unrecorded[pair] ?? []));

// Of the affixes that are the same for several further features, only the most general is kept.
function withoutRepeatedAffixes(facts) {
  const affixes = facts.filter(({ pair }) => affixPaths.has(pathOf(pair)));
  const texts = new Map(affixes.map(({ pair }) => [paths[pathOf(pair)], pairs[pair][2]]));
  const textAbove = (path) => {
    const shorter = path.slice(0, Math.max(0, path.lastIndexOf("|")));
    return shorter ? (texts.get(shorter) ?? textAbove(shorter)) : undefined;
  };
  return facts.filter(({ pair }) => !affixPaths.has(pathOf(pair)) || textAbove(paths[pathOf(pair)]) !== pairs[pair][2]);
}

// The paradigm's cells are the paths at which some rule builds a form, other than a stem.
const cellPaths = new Set(data.paradigm.rows.flatMap(([, , cells]) => cells));

// The whole form of each of a node's patterns, in the order of paths. word_forms.py explains the edits.
function builtForms(node) {
  const { edits, blocks, paradigms, ofNode } = data.forms;
  const letters = [...names[node]];
  return (paradigms[ofNode[node]] ?? []).flatMap((block) => blocks[block]).map((edit) => {
    const [kept, cut, text, dropped, prefix] = edits[edit];
    letters.splice(letters.length - kept - cut, cut, ...text);
    letters.splice(0, dropped, ...prefix);
    return letters.join("");
  });
}

// Under --morphs, the forms have hyphens between their morphs. morphs.py explains the spelling.
const uncut = (form) => (data.morphJoint === null ? form : form.replace(/\\(.)|-/gs, (_, own) => own ?? data.morphJoint));

// The same forms, by their pairs.
function wordForms(node) {
  const forms = builtForms(node);
  const built = factsOf(node).filter(({ pair }) => patterns.has(pair));
  return new Map(built.map(({ pair }, i) => [pair, forms[i]]));
}

let statingNodes;

// The classes and entries that state a pair themselves.
function nodesStating(pair) {
  if (!statingNodes) {
    statingNodes = pairs.map(() => []);
    stated.forEach((own, node) => own.forEach((each) => statingNodes[each].push(node)));
  }
  return statingNodes[pair];
}

// DATR gives a class's name a capital, and TDL ignores letter case.
function classNamed(name) {
  const classNames = names.slice(0, classCount);
  const exact = classNames.indexOf(name);
  return exact >= 0 ? exact : classNames.findIndex((each) => each.toLowerCase() === name.toLowerCase());
}

let entriesByName;

function entriesNamed(name) {
  entriesByName ??= new Map(
    grouped([...names.keys()].slice(classCount), (entry) => names[entry]).map((group) => [names[group[0]], group]),
  );
  return entriesByName.get(name) ?? [];
}

const isHomograph = (node) => !isClass(node) && entriesNamed(names[node]).length > 1;
const rankOf = (entry) => entriesNamed(names[entry]).indexOf(entry) + 1;

// The pairs that an entry states and some homograph of the same class does not.
function distinguishingPairs(entry) {
  const alike = entriesNamed(names[entry]).filter((other) => parents[other][0] === parents[entry][0]);
  return stated[entry].filter((pair) => isShown(pair) && alike.some((other) => !stated[other].includes(pair)));
}
