"""Generated tables, of kinds and sizes that the corpus lacks."""

import csv
import gzip
import random
import re
from itertools import cycle, islice


def _families(rng, columns, values, density, count=40):
    """Prototypes that descend from each other, so that there is a hierarchy to find."""
    found = [{c: f"v{rng.randrange(values)}" for c in columns if rng.random() < density}]
    while len(found) < count:
        child = dict(rng.choice(found))
        for column in rng.sample(columns, len(columns) // 5):
            child[column] = f"v{rng.randrange(values)}" if rng.random() < density else ""
        found.append(child)
    return found


def _noisy(columns, values, density, changes):
    def rows(entries):
        rng = random.Random(1)
        families = _families(rng, columns, values, density)
        for _ in range(entries):
            changed = rng.sample(columns, rng.randrange(changes + 1))
            yield rng.choice(families) | {c: f"v{rng.randrange(values)}" for c in changed}

    return columns, rows


def _all_distinct(columns):
    def rows(entries):
        rng = random.Random(1)
        for _ in range(entries):
            yield {column: f"v{rng.randrange(4)}" for column in columns}

    return columns, rows


KINDS = {
    "sparse": _noisy([f"F{n}" for n in range(200)], 5, 0.05, 2),
    "wide": _noisy([f"F{n}" for n in range(500)], 3, 1, 4),
    "deep": _noisy([f"{'D|' * n}F{n % 3}" for n in range(40)], 4, 0.8, 2),
    "all distinct": _all_distinct([f"F{n}" for n in range(16)]),
}


def write_table(file, header, rows):
    with file.open("w", encoding="utf-8", newline="") as output:
        writer = csv.writer(output, delimiter="\t", lineterminator="\n")
        writer.writerow(header)
        writer.writerows(rows)
    return file


def generated(kind, entries, file):
    columns, rows = KINDS[kind]
    cells = ([f"e{n}", *(row.get(c, "") for c in columns)] for n, row in enumerate(rows(entries)))
    return write_table(file, ["id", *columns], cells)


def with_columns(count, file):
    """Twenty rows of random signs."""
    rng = random.Random(1)
    rows = ([f"e{n}", *rng.choices("+-", k=count)] for n in range(20))
    return write_table(file, ["id", *(f"c{n}" for n in range(count))], rows)


def with_list_items(count, file):
    """A hundred AVMs, each with one list of random items."""
    rng = random.Random(1)
    lists = (", ".join(rng.choices("ab", k=count)) for _ in range(100))
    file.write_text("".join(f"e{n}: [ L: < {items} > ]\n" for n, items in enumerate(lists)))
    return file


def _read_table(table):
    opener = gzip.open if table.suffix == ".gz" else open
    with opener(table, "rt", encoding="utf-8", newline="") as lines:
        return list(csv.reader(lines, delimiter="\t"))


def resized(table, entries, file):
    """A real table's first rows, or its rows over again, half of them with one cell redrawn."""
    header, *rows = _read_table(table)
    rng = random.Random(1)

    def row(number):
        name, *cells = rows[number % len(rows)]
        if number >= len(rows):
            name += f"-{number // len(rows)}"
            if rng.random() < 0.5:
                column = rng.randrange(len(cells))
                cells[column] = rng.choice(rows)[column + 1]
        return [name, *cells]

    return write_table(file, header, map(row, range(entries)))


def repeated(dictionary, entry_pattern, entries, file):
    """A dictionary's first entries, or its entries over again."""
    text = dictionary.read_text(encoding="utf-8")
    found = list(re.finditer(entry_pattern, text))
    body = "".join(match[0] for match in islice(cycle(found), entries))
    file.write_text(text[: found[0].start()] + body + text[found[-1].end() :], encoding="utf-8")
    return file


def with_glosses(table, entries, file):
    """A real table's rows over again, each with a value of its own in a further column."""
    header, *rows = _read_table(table)

    def row(number):
        name, *cells = rows[number % len(rows)]
        return [f"{name}-{number // len(rows)}", *cells, f"g{number}"]

    return write_table(file, [*header, "gloss"], map(row, range(entries)))


def with_exceptions(table, entries, file):
    """A real table's rows over again, with cells redrawn until no two rows have the same ones."""
    header, *rows = _read_table(table)
    values = [sorted(set(column)) for column in list(zip(*rows, strict=True))[1:]]
    rng, seen = random.Random(1), set()

    def row(number):
        name, *cells = rows[number % len(rows)]
        while hash(tuple(cells)) in seen:
            column = rng.randrange(len(cells))
            cells[column] = rng.choice(values[column])
        # Only hashes are kept, since a command's peak memory starts at that of this process.
        seen.add(hash(tuple(cells)))
        return [f"{name}-{number // len(rows)}", *cells]

    return write_table(file, header, map(row, range(entries)))
