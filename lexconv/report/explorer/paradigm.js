// A node's word forms as tables, each form above the rule that builds it.

const MOST_COLUMNS = 6;

// A header without a bar may still name several features, as `Nom Sg` and `nom.sg` do.
const featuresOf = (path) => paths[path].split(paths[path].includes("|") ? "|" : /[ ._;-]+/);
const lastFeature = (path) => featuresOf(path).at(-1);
const leadingFeatures = (path) => featuresOf(path).slice(0, -1).join(" ");
const transposed = (rows) => rows[0].map((_, column) => rows.map((row) => row[column]));

// Cells such as nom|sg, nom|pl, gen|sg and gen|pl make a grid. The others are listed in one column.
// A table is its rows of paths, and the functions that give a path's row and column headings.
function paradigmLayout() {
  const cells = [...cellPaths].sort((a, b) => a - b);
  const alike = grouped(grouped(cells, leadingFeatures), (row) => row.map(lastFeature).join("|"));
  const grids = alike
    .map((rows) =>
      rows[0].length > rows.length
        ? { rows: transposed(rows), rowHeading: lastFeature, columnHeading: leadingFeatures }
        : { rows, rowHeading: leadingFeatures, columnHeading: lastFeature },
    )
    .filter(({ rows }) => rows[0].length > 1 && rows[0].length <= MOST_COLUMNS);
  const inGrids = new Set(grids.flatMap(({ rows }) => rows.flat()));
  const others = cells.filter((path) => !inGrids.has(path)).map((path) => [path]);
  return [{ rows: others, rowHeading: (path) => paths[path].replaceAll("|", " ") }, ...grids];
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
  const header = (scope, text) => Object.assign(element("th", "", sentence(text)), { scope });
  const cell = (path) => element("td", "", factAt.has(path) ? display.value(factAt.get(path)) : "—");
  const tables = paradigmLayout().map(({ rows, rowHeading, columnHeading }) => {
    const filled = rows.filter((row) => row.some((path) => factAt.has(path)));
    if (!filled.length) return null;
    const top = columnHeading && element("tr", "", element("td"), rows[0].map((path) => header("col", columnHeading(path))));
    const body = filled.map((row) => element("tr", "", header("row", rowHeading(row[0])), row.map(cell)));
    return element("table", "", top, body);
  });
  return element("div", "figure paradigm", tables);
}
