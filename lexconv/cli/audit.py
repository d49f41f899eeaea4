"""Define `lexconv audit`, which lists the values that are likely to be mistakes."""

from typing import TYPE_CHECKING, Any

import click

import lexconv
from lexconv.cli.console import counted
from lexconv.cli.options import input_options, json_option
from lexconv.errors import Problem

if TYPE_CHECKING:
    from lexconv.report.audit import Suspect

_USUAL_LIMIT = 100


@click.command("audit", short_help="List the values that are likely to be mistakes.")
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@json_option
@click.option(
    "--limit",
    type=click.IntRange(0),
    metavar="N",
    help=f"The most to list; 0 lists all. Default: {_USUAL_LIMIT}, and all with --json.",
)
@input_options
def command(inputs: tuple[str, ...], as_json: bool, limit: int | None, **keywords: Any) -> None:
    """List likely mistakes, each with its place and the evidence. Exact findings come first:
    repeated entries, odd predicates and stray characters. Then come the values that look wrong,
    misspelt or missing, with a score that estimates the chance of a mistake.

    \b
    Example:
      lexconv audit nouns.csv --limit 20
    """
    if limit is None:
        limit = 0 if as_json else _USUAL_LIMIT
    found = lexconv.audit(inputs, limit=limit + 1 if limit else None, **keywords)
    listed = found[: limit or None]
    if as_json:
        import json

        click.echo(json.dumps([s.as_json() for s in listed], indent=1, ensure_ascii=False))
        return
    for suspect in listed:
        click.echo(Problem(_lines(suspect)))
    more = "; --limit 0 lists all" if len(found) > len(listed) else ""
    click.echo(counted(len(listed), "doubtful value") + more, err=True)


def _lines(suspect: "Suspect") -> str:
    score = "exact" if suspect.claim else f"{suspect.score:5.3f}"
    heading = f"{suspect.place()}{suspect.entry}: {suspect.finding()}"
    return f"{score}  {heading}\n       {suspect.evidence}"
