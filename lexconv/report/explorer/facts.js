// Shows a node's values, each with the class that it comes from and what it overrides.

const HUES = [212, 145, 35, 285, 180, 345, 80, 250];

function originLink(origin, ancestors) {
  const made = nodeLink(origin, "origin");
  made.style.setProperty("--hue", HUES[ancestors.indexOf(origin) % HUES.length]);
  return made;
}

// Gives the functions that show the facts of one node, for its matrix and its paradigm.
function factDisplay(owner, doubtedPaths) {
  const ancestors = lineage(owner);
  const forms = wordForms(owner);

  function source({ pair, origin, overrides }) {
    const inherited = origin !== undefined && origin !== owner && originLink(origin, ancestors);
    if (!overrides || (data.isMonotonic && !paths[pathOf(pair)])) return [inherited];
    const old = element("i", "", valueWords(overrides.pair));
    if (data.isMonotonic) return [inherited, element("span", "aside", "narrows ", old)];
    const from = overrides.origin !== undefined && [" of ", word(names[overrides.origin])];
    return [inherited, element("span", "override", "overrides ", old, from)];
  }

  function value(fact) {
    const [path, kind] = pairs[fact.pair];
    const marks = [fact.origin === owner && "own", doubtedPaths.includes(paths[path]) && "doubted"];
    const text = pairLink(fact.pair, `value ${kind}`, valueWords(fact.pair));
    const form = forms.get(fact.pair);
    const spelt = form && element("span", "form", word(form));
    return element("span", ["fact", ...marks.filter(Boolean)].join(" "), text, spelt, source(fact));
  }

  return { source, value };
}
