// Tables: a node's word forms, each above the rule that builds it, and those of the grammar sketch.
// paradigm_grid.py and sketch.py lay them out, as they do for LaTeX.

// A row is its group, its label, and its cells. A single cell spans all the columns.
function tableOf(columns, rows, content) {
  const header = (scope, text) => Object.assign(element("th", "", sentence(text)), { scope });
  const stubs = [0, 1].filter((place) => rows.some((row) => row[place]));
  const startsGroup = (i) => rows[i][0] !== rows[i - 1]?.[0];
  const line = (row, i) => {
    const headings = stubs.map((place) => (row[place] && (place || startsGroup(i)) ? header("row", row[place]) : element("td")));
    const colSpan = row[2].length < columns.length ? columns.length : 1;
    return element("tr", startsGroup(i) && "group", headings, row[2].map((cell) => Object.assign(element("td", "", content(cell)), { colSpan })));
  };
  const top = columns.length > 0 && element("thead", "", element("tr", "", stubs.map(() => element("td")), columns.map((text) => header("col", text))));
  return element("table", "", top, element("tbody", "", rows.map(line)));
}

// A list or a shared value can only be drawn in the matrix.
function paradigmFacts(facts) {
  const shared = new Set(facts.filter(({ pair }) => pairs[pair][1] === "same").map(({ pair }) => pairs[pair][2]));
  return facts.filter(({ pair }) => {
    const [path, kind] = pairs[pair];
    return cellPaths.has(path) && !["same", "list", "node"].includes(kind) && !shared.has(paths[path]);
  });
}

function paradigmOf(facts, display) {
  const factAt = new Map(facts.map((fact) => [pathOf(fact.pair), fact]));
  const rows = data.paradigm.rows.filter(([, , cells]) => cells.some((path) => factAt.has(path)));
  const content = (path) => (factAt.has(path) ? display.value(factAt.get(path)) : path !== null && "—");
  return element("div", "figure paradigm", tableOf(data.paradigm.columns, rows, content));
}

function sketchTable({ title, remark, columns, rows, class_name: name }) {
  const heading = name === null ? sentence(title) : link(address({ class: name }), "", sentence(title));
  return [
    title && element("h3", "", heading, " ", element("span", "note", sentence(remark))),
    element("div", "figure sketch", tableOf(columns, rows, (text) => text && element("i", "", sentence(text)))),
  ];
}

const sketchSection = ({ title, paragraphs, tables }) =>
  element("section", "", element("h2", "", title), paragraphs.map((text) => element("p", "faint", sentence(text))), tables.flatMap(sketchTable));
