"""How many classes a small edit of a lexicon renames.

    python benchmarks/stability.py [--shape SHAPE]... [--method METHOD] [--edits N] [TABLE]...

Each edit drops one entry, adds one, or changes one cell. Reported, as means over the edits:
the share of class names that are gone afterwards; the share of classes that still exist with the
same pairs, under another name; the share of the classes with unchanged members that have another
name; and the share of entries whose parent has another name.
"""

import argparse
import random
from statistics import mean

from sizes import SHAPES, TABLES, read

import lexconv
from lexconv.model import Node
from lexconv.model.inheritance import class_pairs


def edited(lexicon, number):
    rng = random.Random(number)
    entries = list(lexicon.entries)
    position = rng.randrange(len(entries))
    entry, other = entries[position], rng.choice(entries)
    changes = [pair for pair in other.features.items() if pair not in entry.features.items()]
    changed = entry.features | dict(rng.sample(changes, min(1, len(changes))))
    if number % 3 == 0:
        del entries[position]
    elif number % 3 == 1:
        entries.insert(position, Node("a new entry", entry.parents, changed))
    else:
        entries[position] = entry.stating(changed)
    return lexicon.with_nodes(lexicon.classes, entries)


def renamed(before, after):
    parents = [{e.name: e.parents for e in hierarchy.entries} for hierarchy in (before, after)]
    common = parents[0].keys() & parents[1].keys()
    old, new = (
        {
            frozenset(common.intersection(hierarchy.entries[m].name for m in members)): name
            for name, members in hierarchy.members().items()
        }
        for hierarchy in (before, after)
    )
    names = {node.name for node in after.classes}
    old_held, new_held = (
        {name: frozenset(pairs.items()) for name, pairs in class_pairs(hierarchy).items()}
        for hierarchy in (before, after)
    )
    survivors = set(new_held.values())
    return (
        mean(node.name not in names for node in before.classes),
        mean(held in survivors and new_held.get(name) != held for name, held in old_held.items()),
        mean(old[members] != new[members] for members in old.keys() & new.keys()),
        mean(parents[0][name] != parents[1][name] for name in common),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=TABLES)
    parser.add_argument("--shape", action="append", choices=SHAPES)
    parser.add_argument("--method", default="cohesive")
    parser.add_argument("--edits", type=int, default=6)
    arguments = parser.parse_args()
    print(
        "| table | shape | names gone | same pairs, other name | same members, other name "
        "| entries under another name |\n|---|---|---|---|---|---|"
    )
    for table in arguments.tables:
        lexicon = read(table)
        for shape in arguments.shape or SHAPES:
            options = {"method": arguments.method, "shape": shape}
            before = lexconv.induce(lexicon, **options)
            shares = [
                renamed(before, lexconv.induce(edited(lexicon, number), **options))
                for number in range(arguments.edits)
            ]
            cells = " | ".join(f"{mean(column):.1%}" for column in zip(*shares, strict=True))
            print(f"| {table} | {shape} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
