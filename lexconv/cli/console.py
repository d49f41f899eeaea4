"""Show messages, progress and tables on the terminal."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import click

from lexconv.errors import Problem

_MOST_ERRORS = 200
_MOST_WARNINGS = 20


def report(problems: Iterable[Problem], *, everything: bool = False) -> None:
    """Print problems to standard error. Without `everything`, a long list is cut short."""
    room = {"error": _MOST_ERRORS, "warning": _MOST_WARNINGS}
    for problem in problems:
        if problem.severity in room and not everything:
            room[problem.severity] -= 1
        if room.get(problem.severity, 0) >= 0:
            click.echo(str(problem), err=True)
    for severity, left in room.items():
        if left < 0:
            click.echo(
                f"and {counted(-left, f'more {severity}')}; `lexconv check` lists all", err=True
            )


def output_name(name: str) -> str:
    return "standard output" if name == "-" else name


def counted(number: int, noun: str, plural: str = "") -> str:
    """Write a number with its noun in the singular or plural.

    >>> counted(1, "pair"), counted(1200, "entry", "entries")
    ('1 pair', '1,200 entries')
    """
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None] | None]:
    """Give a function that draws progress, or None unless standard error is a terminal."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Reading", total=None)
        yield lambda doing, done, total: bar.update(
            task, description=doing, completed=done, total=total
        )


def print_table(
    headers: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int = 1
) -> None:
    """Print a table with its first `text_columns` columns aligned left, and the others right."""
    from rich.console import Console
    from rich.table import Table

    table = Table(box=None, pad_edge=False)
    for position, header in enumerate(headers):
        table.add_column(header, justify="left" if position < text_columns else "right")
    for row in rows:
        table.add_row(*row)
    Console(markup=False, emoji=False, highlight=False, width=10_000).print(table)
