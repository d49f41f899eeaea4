"""Define `lexconv export`, which writes the table that `lexconv update` carries back."""

from typing import Any

import click

import lexconv
from lexconv.cli.console import counted, output_name, report
from lexconv.cli.options import (
    outputs_or_stdout,
    selection_options,
    source_options,
    table_output_options,
)


@click.command("export", short_help="Write a table to edit, and to carry back with update.")
@click.argument("inputs", nargs=-1, required=True, metavar="LEXICON...")
@table_output_options
@source_options
@selection_options
def command(inputs: tuple[str, ...], outputs: tuple[str, ...], **keywords: Any) -> None:
    """Write each entry as a row, with a last column {key} by which `update` knows it again. The
    rows can then be sorted, filtered and renamed, and the lexicon may change meanwhile.

    \b
    Example:
      lexconv export lexicon.tdl -o lexicon.xlsx
      lexconv update lexicon.tdl lexicon.xlsx -o new-lexicon.tdl
    """
    result = lexconv.export(inputs, outputs_or_stdout(outputs, keywords["to_format"]), **keywords)
    report(result.notes)
    click.echo(f"exported {counted(len(result.lexicon.entries), 'entry', 'entries')}", err=True)
    for name in result.outputs:
        click.echo(f"wrote {output_name(name)}, verified", err=True)
