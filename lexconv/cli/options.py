"""Define the options that several commands take. Their names are the API's keywords."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from lexconv.induction.methods import METHODS

Command = TypeVar("Command", bound=Callable[..., Any])


def _all(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _choice(*words: str) -> click.Choice[str]:
    return click.Choice(words, case_sensitive=False)


def _method_help() -> str:
    *others, last = (method.summary for method in METHODS.values())
    text = f"{', '.join(others)}, or {last}."
    return text[0].upper() + text[1:]


def _paths(name: str, text: str) -> Callable[[Any], Any]:
    return click.option(name, multiple=True, metavar="PATH", help=text)


def _number(name: str, least: int, text: str) -> Callable[[Any], Any]:
    return click.option(name, type=click.IntRange(least), metavar="N", help=text)


encoding_option = click.option(
    "--encoding",
    multiple=True,
    metavar="[FILE=]NAME",
    help="For input that is not UTF-8 and does not say what it is. Repeatable.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")

source_options = _all(
    click.option("--from", "from_format", metavar="FORMAT", help="Overrides the input's suffix."),
    encoding_option,
    click.option("--grammar", metavar="CONFIG", help="TDL: the grammar's ACE config or top file."),
    click.option("--name-column", metavar="HEADER", help="Tables: the column that names entries."),
    click.option(
        "--sheet",
        metavar="NAME",
        multiple=True,
        help="Workbooks: a sheet's name or number, or '*' for all. Repeatable.",
    ),
    click.option("--separator", metavar="CHAR", help="CSV: the character between cells."),
    _number("--header-row", 1, "Tables: the header's line, below any title."),
    click.option("--no-header", is_flag=True, help="Tables: the first row is an entry."),
    click.option(
        "--apostrophes",
        type=_choice("text", "guards"),
        help="CSV: keep an apostrophe before = + - @, or take it off.",
    ),
    click.option(
        "--table",
        "table_layout",
        type=_choice("wide", "unimorph", "paralex"),
        help="Tables: one entry a row, or one form a row.",
    ),
)

selection_options = _all(
    _paths("--only", "Keep just these paths. Repeatable; * matches anything."),
    _paths("--drop", "Leave these paths out."),
)

table_output_options = _all(
    click.option(
        "-o",
        "--output",
        "outputs",
        multiple=True,
        metavar="TABLE",
        help="An .xlsx, .csv or .tsv file; - is standard output.",
    ),
    click.option("--to", "to_format", metavar="FORMAT", help="Overrides the output's suffix."),
)

input_options = _all(
    source_options,
    click.option("--expand", is_flag=True, help="TDL: unify in what each entry's type says."),
    selection_options,
)

shape_option = click.option(
    "--shape",
    type=_choice("tree", "defaults", "multiple"),
    help="Default: defaults for DATR, alone or with views; else multiple.",
)

search_options = _all(
    click.option(
        "--exceptions",
        type=click.FloatRange(0, 1, max_open=True),
        metavar="F",
        help="TDAS: the share of a class's members that may override a value.",
    ),
    click.option("--no-nil", is_flag=True, help="TDAS: split only on what every member has."),
    _paths("--prefer", "Split on these paths first."),
    _paths("--defer", "Split on these paths last."),
    _paths("--local", "Leave these paths in the entry."),
    _number("--min-members", 1, "The fewest entries that a class may have."),
    _number("--max-glb", 0, "The most greatest lower bounds for a TDL compiler to add (2000)."),
    _number(
        "--effort",
        0,
        "How many classes: 10 is usual, 0 is none. Compact: rounds of search.",
    ),
)

induction_options = _all(
    click.option(
        "--method",
        type=_choice(*METHODS),
        help=_method_help(),
    ),
    shape_option,
    click.option("--select", type=_choice("noc", "iig"), help="TDAS: how to choose an attribute."),
    _number("--n-best", 1, "TDAS: how many attributes to try at each split."),
    search_options,
    _number("--max-classes", 1, "The most classes, the root included."),
    click.option("--start", metavar="FILE", help="Build on this hierarchy, and keep its classes."),
)

output_options = _all(
    click.option(
        "-o",
        "--output",
        "outputs",
        multiple=True,
        metavar="FILE",
        help="Repeatable. The suffix gives the format; - is standard output.",
    ),
    click.option(
        "--to",
        "to_format",
        metavar="FORMAT",
        help="Overrides the output's suffix. `grammar` writes a folder for ACE, the LKB and flop, "
        "and `lexc` one for foma and HFST.",
    ),
)


def outputs_or_stdout(outputs: tuple[str, ...], to_format: str | None) -> tuple[str, ...]:
    """Give the output files, or standard output if only --to was given."""
    if not outputs and not to_format:
        raise click.UsageError("name an output with -o FILE, or a format to print with --to")
    return outputs or ("-",)
