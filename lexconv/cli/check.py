"""Define `lexconv check`, which lists the errors in a file."""

from collections import Counter
from typing import Any

import click

import lexconv
from lexconv.cli.console import counted, report
from lexconv.cli.options import source_options


@click.command("check", short_help="Find the errors in a grammar, a theory or a TEI file.")
@click.argument("file", metavar="INPUT")
@source_options
def command(file: str, **keywords: Any) -> None:
    """Check a TDL grammar (its ACE config or top file), a DATR theory or a TEI file. A lexicon in
    another format is read, and with --grammar checked against that grammar.

    The exit status is 0 if there are warnings at most, 1 on errors, 2 if INPUT cannot be opened.

    \b
    Examples:
      lexconv check ace/config.tdl
      lexconv check nouns.dtr
    """
    problems = lexconv.check(file, **keywords)
    report(problems, everything=True)
    counts = Counter(problem.severity for problem in problems)
    errors, warnings = counted(counts["error"], "error"), counted(counts["warning"], "warning")
    click.echo(f"{file}: {errors}, {warnings}")
    click.get_current_context().exit(1 if counts["error"] else 0)
