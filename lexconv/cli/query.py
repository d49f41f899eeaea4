"""Define `lexconv query`, which prints the theorems of a DATR theory."""

import sys

import click

import lexconv
from lexconv.cli.console import report
from lexconv.cli.options import encoding_option


@click.command("query", short_help="Print the theorems of a DATR theory.")
@click.argument("theory")
@click.argument("queries", nargs=-1, metavar="['Node:<path>']...")
@click.option("--trace", is_flag=True, help="Show the equations behind each answer, as comments.")
@encoding_option
def command(theory: str, queries: tuple[str, ...], trace: bool, encoding: tuple[str, ...]) -> None:
    """Print the theorems of a DATR theory, one a line.

    A node without a path gives all its theorems, and no query gives those of all entries.
    The exit status is 0, 1 if a query is undefined, and 2 on an error.

    \b
    Example:
      lexconv query verbs.dtr 'Sing:<mor past>' --trace
    """
    from lexconv.pipeline.files import standard_stream

    answers = lexconv.query(theory, queries, trace=trace, encoding=encoding)
    report(answers.notes)
    if not queries and not trace:
        answers.write_dump(standard_stream(sys.stdout, "<stdout>"))
        sys.stdout.flush()
        return
    status = 0
    for answer in answers:
        for line in answer.trace:
            click.echo(f"% {line}")
        click.echo(f"{answer}{answers.hint(answer)}", err=answer.value is None, color=True)
        status |= answer.value is None
    click.get_current_context().exit(status)
