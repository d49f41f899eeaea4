"""How small hierarchies with several parents come out, and how small they could be.

    python benchmarks/multiple.py tables [--effort N] [--max-glb N] [TABLE]...
    python benchmarks/multiple.py optimum [--effort N] [--lexica N]

`tables` prints sizes beside the lower bound of docs/compact.md. `optimum` compares small random
lexica with an integer program over all sets of pairs, which shares no code with the search.
"""

import argparse
import random
import time
from collections import Counter
from functools import cache
from itertools import combinations
from math import ceil

from sizes import TABLES, read, size

import lexconv
from lexconv.model import ROOT, Hierarchy, Node
from lexconv.model.glb import count_glbs


def lower_bound(lexicon):
    entries = [frozenset(entry.features.items()) for entry in lexicon.entries]
    counts = Counter(pair for entry in entries for pair in entry)
    fixed = {pair for pair, count in counts.items() if count in (1, len(entries))}
    rows = Counter(entry - fixed for entry in entries)
    sharers = Counter(row - {pair} for row in rows for pair in row)

    def charge(row):
        if rows[row] > 1:
            return 2
        lesser = [row - {pair} for pair in row]
        return min(2, *(1 if s in rows or not s else 1 + 2 / sharers[s] for s in lesser))

    return len(entries) + len(fixed) + ceil(sum(charge(row) for row in rows if row) - 1e-6)


def optimum(rows):
    """Rows are sets of pairs, of which none is in them all."""
    from scipy.optimize import LinearConstraint, milp
    from scipy.sparse import dok_array

    @cache
    def subsets(pairs):
        """Those worth a class: a class with one member may as well hold all that member's pairs."""
        sizes = range(len(pairs) + 1)
        every = (frozenset(each) for n in sizes for each in combinations(sorted(pairs), n))
        return [each for each in every if each in rows or sum(each <= row for row in rows) > 1]

    costs, sums = {}, []

    def variable(*name, cost=1):
        costs[name] = cost
        return name

    for pairs in sorted({each for row in rows for each in subsets(row) if each}, key=sorted):
        exists = variable("class", pairs, cost=0)
        links = {above: variable("link", pairs, above) for above in subsets(pairs)[:-1]}
        sums.append(({exists: -1} | dict.fromkeys(links.values(), 1), 0))
        sums += [({("class", above): 1, link: -1}, 0) for above, link in links.items() if above]
        for pair in pairs:
            giving = [link for above, link in links.items() if pair in above]
            sums.append(
                ({exists: -1, variable("own", pairs, pair): 1} | dict.fromkeys(giving, 1), 0)
            )
    for entry, row in enumerate(rows):
        homes = {s: variable("home", entry, s, cost=1 + len(row - s)) for s in subsets(row)}
        sums.append((dict.fromkeys(homes.values(), 1), 1))
        sums += [({("class", above): 1, home: -1}, 0) for above, home in homes.items() if above]
        # Implied, but the solver is far quicker for being told that each pair is stated somewhere.
        for pair in row:
            places = [("own", s, pair) if pair in s else home for s, home in homes.items()]
            sums.append((dict.fromkeys(places, 1), 1))

    column = {name: number for number, name in enumerate(costs)}
    matrix = dok_array((len(sums), len(costs)))
    for number, (terms, _) in enumerate(sums):
        for name, factor in terms.items():
            matrix[number, column[name]] = factor
    constraint = LinearConstraint(matrix, [least for _, least in sums])
    whole = [name[0] in ("class", "link") for name in costs]
    return round(
        milp(list(costs.values()), integrality=whole, bounds=(0, 1), constraints=constraint).fun
    )


def random_rows(seed):
    """Ten entries, each the union of two of five bundles, which hold two or three pairs."""
    rng = random.Random(seed)
    while True:
        bundles = [frozenset(rng.sample(range(12), rng.randint(2, 3))) for _ in range(5)]
        rows = [frozenset().union(*rng.sample(bundles, 2)) for _ in range(10)]
        if not frozenset.intersection(*rows):
            return rows


def print_gaps(arguments):
    results = []
    for rows in map(random_rows, range(arguments.lexica)):
        pairs = [{f"F{pair}": "+" for pair in sorted(row)} for row in rows]
        lexicon = Hierarchy.flat([Node(f"e{n}", (ROOT,), each) for n, each in enumerate(pairs)])
        best = optimum(rows)
        assert lower_bound(lexicon) <= best
        shapes = ("multiple", "tree")
        options = {"method": "compact", "effort": arguments.effort}
        found = [size(lexconv.induce(lexicon, shape=s, **options)) for s in shapes]
        results.append((best, *found))
    print("| shape | optimal | mean gap | largest gap |\n|---|---|---|---|")
    for number, shape in enumerate(shapes, 1):
        gaps = [result[number] - result[0] for result in results]
        share = sum(gaps) / sum(result[0] for result in results)
        print(f"| {shape} | {gaps.count(0)} of {len(gaps)} | {share:.2%} | {max(gaps)} |")


def print_sizes(arguments):
    print("| table | lower bound | multiple | classes | GLB types | seconds |")
    print("|---|---|---|---|---|---|")
    for table in arguments.tables or TABLES:
        lexicon = read(table)
        start = time.process_time()
        options = {"effort": arguments.effort, "max_glb": arguments.max_glb}
        found = lexconv.induce(lexicon, method="compact", shape="multiple", **options)
        seconds = time.process_time() - start
        counts = lower_bound(lexicon), size(found), len(found.classes), count_glbs(found)
        print(f"| {table} | {' | '.join(f'{n:,}' for n in counts)} | {seconds:.1f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["tables", "optimum"])
    parser.add_argument("tables", nargs="*")
    parser.add_argument("--effort", type=int)
    parser.add_argument("--max-glb", type=int, default=2000)
    parser.add_argument("--lexica", type=int, default=20)
    arguments = parser.parse_intermixed_args()
    (print_sizes if arguments.job == "tables" else print_gaps)(arguments)


if __name__ == "__main__":
    main()
