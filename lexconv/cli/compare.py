"""Define `lexconv compare`, which scores how well two hierarchies agree."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

import lexconv
from lexconv.cli.console import report
from lexconv.cli.options import json_option, source_options
from lexconv.errors import Problem

if TYPE_CHECKING:
    from lexconv.report.comparison import Comparison


@click.command("compare", short_help="Score how well two hierarchies agree.")
@click.argument("a", metavar="A")
@click.argument("b", metavar="B")
@json_option
@click.option("--common", is_flag=True, help="Leave out the entries that only one side has.")
@click.option(
    "--limit",
    type=click.IntRange(0),
    default=20,
    metavar="N",
    help="The most classes in each list (20); 0 lists all, as --json does.",
)
@source_options
def command(a: str, b: str, as_json: bool, limit: int, **keywords: Any) -> None:
    """Score the classes of A against those of the reference B, over the same entries.

    Two classes match if their members have a Jaccard index of at least 0.8. Each distinct set of
    two or more members counts once. Precision is the share of A's sets that have a match, and
    recall the share of B's.

    \b
    Example:
      lexconv compare induced.tdl reference.avm
    """
    result = lexconv.compare(a, b, **keywords)
    for file, classes in {a: result.classes_a, b: result.classes_b}.items():
        if classes == 1:
            message = "no class divides the entries, so the scores say little"
            report([Problem(message, file, severity="warning")])
    if as_json:
        import json

        click.echo(json.dumps(result.as_json(), indent=1, ensure_ascii=False))
        return
    for line in _lines(result, a, b, limit):
        click.echo(Problem(line))


def _lines(result: "Comparison", a: str, b: str, limit: int) -> Iterator[str]:
    matched_a = result.classes_a - len(result.only_a)
    matched_b = result.classes_b - len(result.only_b)
    yield f"precision {result.precision:.3f}  ({matched_a:,} of {result.classes_a:,} in {a})"
    yield f"recall    {result.recall:.3f}  ({matched_b:,} of {result.classes_b:,} in {b})"
    yield f"F         {result.f:.3f}"
    lists = {
        "best matches": [
            f"{m.jaccard:.2f}  {m.a.name} ({m.a.members:,}) ~ {m.b.name} ({m.b.members:,})"
            for m in result.matches
        ],
        f"only in A, {a}": [f"{only.name} ({only.members:,})" for only in result.only_a],
        f"only in B, {b}": [f"{only.name} ({only.members:,})" for only in result.only_b],
    }
    for heading, lines in lists.items():
        if lines:
            yield f"\n{heading}:"
            yield from (f"  {line}" for line in lines[: limit or None])
        if 0 < limit < len(lines):
            yield f"  and {len(lines) - limit:,} more"
