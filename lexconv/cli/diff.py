"""Define `lexconv diff`, which lists the differences between two lexica."""

from typing import Any

import click

import lexconv
from lexconv.cli.console import counted
from lexconv.cli.options import input_options
from lexconv.errors import Problem


@click.command("diff", short_help="Compare the full entries of two lexica.")
@click.argument("left", metavar="A")
@click.argument("right", metavar="B")
@click.option("--types", metavar="FILE", help="TDL: a file of new types that B uses.")
@input_options
def command(left: str, right: str, **keywords: Any) -> None:
    """Compare the full entries of two lexica, in any two formats and under any hierarchies.

    With --grammar, the expanded entries are compared, apart from the name of the root type. The
    exit status is 0 if they are the same, 1 if they differ and 2 on an error.

    \b
    Example:
      lexconv diff nouns.csv nouns.dtr
    """
    found = lexconv.diff(left, right, **keywords)
    for difference in found:
        click.echo(Problem(difference.describe(left, right)))
    click.echo(counted(len(found), "difference") if found else "the same entries", err=True)
    click.get_current_context().exit(1 if found else 0)
