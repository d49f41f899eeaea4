"""Define `lexconv audit`, which lists the values that are likely to be mistakes."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

import lexconv
from lexconv.cli.console import counted
from lexconv.cli.options import input_options, json_option
from lexconv.errors import Problem

if TYPE_CHECKING:
    from lexconv.report.audit import Suspect

_USUAL_LIMIT = 100
_MOST_OF_A_KIND = 5


@click.command("audit", short_help="List the values that are likely to be mistakes.")
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@json_option
@click.option(
    "--limit",
    type=click.IntRange(0),
    metavar="N",
    help=f"The most to list; 0 lists all. Default: {_USUAL_LIMIT}, and all with --json.",
)
@click.option(
    "--all", "lists_all", is_flag=True, help="List the scored findings for a grammar's lexicon too."
)
@input_options
def command(
    inputs: tuple[str, ...], as_json: bool, limit: int | None, lists_all: bool, **keywords: Any
) -> None:
    """List likely mistakes, each with its place and the evidence. Exact findings come first,
    by kind: repeated entries, odd predicates and stray characters. Then come the values that
    look wrong, misspelt or missing, with a score that estimates the chance of a mistake. A
    grammar's lexicon gets only the exact findings, unless --all is given.

    \b
    Example:
      lexconv audit nouns.csv --limit 20
    """
    if as_json:
        import json

        found = lexconv.audit(inputs, limit=limit or None, all=lists_all, **keywords)
        click.echo(json.dumps([s.as_json() for s in found], indent=1, ensure_ascii=False))
        return
    from lexconv.report.audit import by_kind

    limit = _USUAL_LIMIT if limit is None else limit
    # One more than the limit shows whether the list goes on.
    found = lexconv.audit(
        inputs, limit=limit + 1 if limit else None, all=lists_all, grouped=True, **keywords
    )
    scored = [[suspect] for suspect in found if not suspect.kind]
    groups = [*by_kind(found).values(), *scored]
    listed = groups[: limit or None]
    for group in listed:
        for text in _group_lines(group, _MOST_OF_A_KIND if limit else len(group)):
            click.echo(Problem(text))
    summary = counted(sum(map(len, listed)), "doubtful value")
    if len(groups) > len(listed):
        summary += "; --limit 0 lists all"
    elif not (scored or lists_all):
        summary += "; for a grammar's lexicon, --all adds the scored findings"
    click.echo(summary, err=True)


def _group_lines(group: "list[Suspect]", most: int) -> Iterator[str]:
    if len(group) == 1:
        yield _lines(group[0])
        return
    yield f"exact  {len(group):,} {group[0].kind}"
    for suspect in group[:most]:
        yield f"       {_heading(suspect)}\n         {suspect.evidence}"
    if len(group) > most:
        yield f"       and {len(group) - most:,} more; --limit 0 lists all"


def _heading(suspect: "Suspect") -> str:
    return f"{suspect.place()}{suspect.entry}: {suspect.finding()}"


def _lines(suspect: "Suspect") -> str:
    score = "exact" if suspect.claim else f"{suspect.score:5.3f}"
    return f"{score}  {_heading(suspect)}\n       {suspect.evidence}"
