// A node's facts as a bracketed attribute-value matrix.

const SVG = "http://www.w3.org/2000/svg";

function nested(facts) {
  const root = { features: new Map() };
  const at = (path) =>
    (path ? path.split("|") : []).reduce((node, feature) => {
      if (!node.features.has(feature)) node.features.set(feature, { features: new Map() });
      return node.features.get(feature);
    }, root);
  for (const fact of facts) at(paths[pathOf(fact.pair)]).fact = fact;
  let tags = 0;
  for (const { pair } of facts) {
    const [path, kind, home] = pairs[pair];
    if (kind === "same") at(paths[path]).tag = at(home).tag ??= ++tags;
  }
  return root;
}

function angle(className) {
  const [svg, line] = ["svg", "path"].map((tag) => document.createElementNS(SVG, tag));
  svg.setAttribute("viewBox", "0 0 1 2");
  svg.setAttribute("preserveAspectRatio", "none");
  line.setAttribute("d", "M1 0L0 1L1 2");
  svg.append(line);
  return element("span", `angle ${className}`, svg);
}

function matrixOf(facts, { source, value }) {
  const kindOf = (node) => node.fact && pairs[node.fact.pair][1];
  const isCell = (node) => node.features.size === 2 && node.features.has("FIRST") && node.features.has("REST");
  const isBare = (node) => !node.fact && !node.tag;

  function list(node) {
    const parts = [];
    let cell = node;
    for (; isCell(cell) && (cell === node || isBare(cell)); cell = cell.features.get("REST")) {
      parts.push(parts.length > 0 && ",", render(cell.features.get("FIRST")));
    }
    const ends = kindOf(cell) === "list" && !cell.features.size && (cell === node || !cell.tag);
    if (!ends) return [angle("opening"), ...parts, ".", render(cell), angle("closing")];
    const open = pairs[cell.fact.pair][2] === "open" && (parts.length ? ", …" : "…");
    return [angle("opening"), ...parts, open, angle("closing"), ...source(cell.fact)];
  }

  function brackets(node) {
    const rows = [...node.features].flatMap(([feature, child]) => {
      // A chain of single features reads better as one path.
      for (; child.features.size === 1 && isBare(child); [child] = child.features.values()) {
        feature += ` | ${[...child.features.keys()][0]}`;
      }
      return [element("span", "feature", sentence(feature)), render(child)];
    });
    const typed = node.fact && kindOf(node) !== "node";
    return element("span", "matrix", typed && element("span", "type", value(node.fact)), rows);
  }

  function content(node) {
    if (kindOf(node) === "same") return source(node.fact);
    if (node.features.size) return isCell(node) && !node.fact ? list(node) : [brackets(node)];
    if (kindOf(node) === "list") return list(node);
    if (kindOf(node) === "node") return [brackets(node), ...source(node.fact)];
    return [node.fact && value(node.fact)];
  }

  const tagOf = (node) => node.tag && element("span", "tag", String(node.tag));
  const render = (node) => element("span", "node", tagOf(node), content(node));
  const root = nested(facts);
  return element("div", "figure", element("span", "node", tagOf(root), brackets(root)));
}
