// Finds entries, word forms, classes and values by what a person types.

// Vowel signs that are part of the spelling, as in Devanagari, are not among these.
const OPTIONAL_MARKS = /[\u0300-\u036f\u0640\p{Cf}]|(?=\p{Mn})[\u0591-\u074a]/gu;

// Upper case, unlike lower case, makes ß equal to ss and ς to σ. An alef wasla is typed as an alef.
const folded = (text) =>
  text.normalize("NFKD").replace(OPTIONAL_MARKS, "").replaceAll("\u0671", "\u0627").toLowerCase().toUpperCase();

// An affix is cited with a hyphen that the lexicon may not have. A lone hyphen is a value.
const withoutHyphens = (text) => text.replace(/^[-\u2010\u2013\u05be]|[-\u2010\u2013\u05be]$/g, "") || text;

// A DATR theory spells a form as several atoms, such as `walk ed`.
const formKey = (form) => folded(form).replaceAll(" ", "");

let index;

function buildIndex() {
  const formLines = (node) => `\n${isClass(node) ? "" : formKey(searchableForms(node).join("\n"))}\n`;
  return {
    names: names.map(folded),
    paths: paths.map(folded),
    values: pairs.map((_, pair) => folded(bareText(pair))),
    forms: patterns.size ? names.map((_, node) => formLines(node)) : [],
  };
}

const variantsOf = (form) => (form === data.absence ? [] : form.split(" or "));

function searchableForms(entry) {
  const listed = stated[entry].filter((pair) => cellPaths.has(pathOf(pair)) && !patterns.has(pair));
  return [...builtForms(entry).map(uncut), ...listed.map(bareText)].flatMap(variantsOf);
}

// The items that have a rank, lowest rank first.
function ranked(items, rank) {
  const byRank = [];
  for (const item of items) {
    const place = rank(item);
    if (place >= 0) (byRank[place] ??= []).push(item);
  }
  return byRank.flat();
}

const isAsTyped = (text, query) => text.normalize() === query.trim().normalize();

// A form may be spelt as typed, equal it once folded, or only contain it.
const [AS_TYPED, WHOLE, PART] = [0, 1, 2];

function formFit(form, query) {
  const [key, wanted] = [formKey(form), formKey(withoutHyphens(query.trim()))];
  const unspaced = (text) => text.replaceAll(" ", "");
  return [isAsTyped(unspaced(form), unspaced(query)), key === wanted, key.includes(wanted)].indexOf(true);
}

// The best fit among some forms, or -1.
const bestFit = (forms, query) => [AS_TYPED, WHOLE, PART].findIndex((fit) => forms.some((form) => formFit(form, query) === fit));

// Whole names come first, then beginnings.
function search(query) {
  index ??= buildIndex();
  const typed = folded(query.trim());
  const wanted = withoutHyphens(typed);
  const rank = (text, key) =>
    key.includes(wanted) ? [isAsTyped(text, query), key === typed, key === wanted, key.startsWith(wanted), true].indexOf(true) : -1;
  const nodes = ranked(names.keys(), (node) => rank(names[node], index.names[node]));

  const words = typed.split(/[\s=:]+/).filter(Boolean);
  const isInPair = (pair) => (each) => index.values[pair].includes(each) || index.paths[pathOf(pair)].includes(each);
  const byValue = ranked(pairs.keys(), (pair) => rank(bareText(pair), index.values[pair]));
  const byWords = words.length ? [...pairs.keys()].filter((pair) => words.every(isInPair(pair))) : [];

  const form = formKey(wanted);
  const isNamed = new Set(nodes);
  const formRank = (node) => {
    if (index.forms[node].includes(`\n${form}\n`)) return bestFit(searchableForms(node), query);
    return index.forms[node].includes(form) && !isNamed.has(node) ? PART : -1;
  };
  return {
    classes: nodes.filter(isClass),
    entries: nodes.filter((node) => !isClass(node)),
    inflected: form ? ranked(index.forms.keys(), formRank) : [],
    values: [...new Set([...byValue, ...byWords])].filter(isShown),
  };
}
