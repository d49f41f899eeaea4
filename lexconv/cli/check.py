"""Define `lexconv check`, which lists the errors in a file."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import click

import lexconv
from lexconv.cli.console import counted, report
from lexconv.cli.options import source_options
from lexconv.errors import DANGLING, NO_PREDICATE, NOT_IRREGULAR, UNUSED_TYPE, Problem

#: The most problems of each kind that are shown without --all.
_MOST_SHOWN = {DANGLING: 5, NO_PREDICATE: 5, NOT_IRREGULAR: 3, UNUSED_TYPE: 3}


@click.command("check", short_help="Find the errors in a grammar, a theory or a TEI file.")
@click.argument("file", metavar="INPUT")
@click.option(
    "--all",
    "lists_all",
    is_flag=True,
    help="List each dangling name, missing predicate and unused type, and not just the first few.",
)
@source_options
def command(file: str, lists_all: bool, **keywords: Any) -> None:
    """Check a TDL grammar (its ACE config or top file), a DATR theory or a TEI file. A lexicon in
    another format is read, and with --grammar checked against that grammar.

    The exit status is 0 if there are warnings at most, 1 on errors, 2 if INPUT cannot be opened.

    \b
    Examples:
      lexconv check ace/config.tdl
      lexconv check nouns.dtr
    """
    problems = lexconv.check(file, **keywords)
    report(problems if lists_all else _grouped(problems), everything=True)
    counts = Counter(problem.severity for problem in problems)
    errors, warnings = counted(counts["error"], "error"), counted(counts["warning"], "warning")
    click.echo(f"{file}: {errors}, {warnings}")
    click.get_current_context().exit(1 if counts["error"] else 0)


def _grouped(problems: list[Problem]) -> Iterator[Problem]:
    """Sum up a frequent kind in one line, after its first few."""
    totals, seen = Counter(problem.code for problem in problems), Counter[str]()
    for problem in problems:
        seen[problem.code] += 1
        most = _MOST_SHOWN.get(problem.code, len(problems))
        more = totals[problem.code] - most
        if seen[problem.code] <= most or more == 1:
            yield problem
        if seen[problem.code] == most and more > 1:
            yield Problem(f"and {more:,} more {problem.code}; --all lists them", severity="note")
