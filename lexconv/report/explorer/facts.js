// Shows a node's values, each with the class that it comes from and what it overrides.

const HUES = [212, 145, 35, 285, 180, 345, 80, 250];

function originLink(origin, ancestors) {
  const made = nodeLink(origin, "origin");
  made.style.setProperty("--hue", HUES[ancestors.indexOf(origin) % HUES.length]);
  return made;
}

// A rule that calls on a DATR node shows the text that the call gives here, if there is one. So it does for an affix.
function ruleWords(pair, node, textsAt) {
  if (!data.callingRules[pair] || node === undefined) return valueWords(pair);
  const texts = textsAt(node);
  const called = (path) => {
    const text = texts.get(path) ?? "…";
    return [(text.startsWith(" ") || affixPaths.has(path)) && " ", Object.assign(element("span", "called", sentence(text.trimStart())), { title: paths[path] })];
  };
  return data.callingRules[pair].flatMap((part) => (typeof part === "number" ? called(part) : sentence(part)));
}

const isOneCall = (pair) => data.callingRules[pair]?.length === 1;

function callSources(pair) {
  const calls = (data.callingRules[pair] ?? []).filter((part) => typeof part === "number" && part in data.calls);
  const sources = [...new Set(calls.map((path) => data.calls[path]))];
  return sources.length > 0 && element("span", "aside", "via ", sentence(sources.join(", ")));
}

// Gives the functions that show the facts of one node, for its matrix and its paradigm.
function factDisplay(owner, doubtedPaths) {
  const ancestors = lineage(owner);
  const forms = wordForms(owner);
  const gaps = gapsOf(owner);
  const texts = new Map();
  const textsAt = (node) => texts.get(node) ?? texts.set(node, callTexts(node)).get(node);

  function source({ pair, origin, overrides }) {
    const inherited = origin !== undefined && origin !== owner && originLink(origin, ancestors);
    if (!overrides || !isShown(overrides.pair) || (data.isMonotonic && !paths[pathOf(pair)])) return [inherited];
    const old = isOneCall(overrides.pair) ? "a rule" : element("i", "", ruleWords(overrides.pair, overrides.origin, textsAt));
    if (data.isMonotonic) return [inherited, element("span", "aside", "narrows ", old)];
    const from = overrides.origin !== undefined && [" of ", word(names[overrides.origin])];
    if (data.restated[owner]?.includes(pathOf(pair))) return [element("span", "aside", "agrees with ", old, from)];
    return [inherited, element("span", "override", "overrides ", old, from)];
  }

  function value(fact) {
    const [path, kind] = pairs[fact.pair];
    if (gaps.has(path)) return element("span", "fact", element("span", "aside", "not recorded"));
    const marks = [fact.origin === owner && "own", doubtedPaths.includes(paths[path]) && "doubted"];
    const text = pairLink(fact.pair, `value ${kind}`, ruleWords(fact.pair, owner, textsAt));
    const form = forms.get(fact.pair);
    const spelt = form && element("span", "form", word(form));
    // A rule that is one call would only repeat the form.
    const rule = !(form && isOneCall(fact.pair)) && text;
    return element("span", ["fact", ...marks.filter(Boolean)].join(" "), rule, spelt, callSources(fact.pair), source(fact));
  }

  return { source, value };
}
