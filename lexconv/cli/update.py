"""Define `lexconv update`, which carries an edited table back into the original files."""

from collections import Counter
from typing import Any

import click

import lexconv
from lexconv.cli.console import counted, output_name, report
from lexconv.cli.options import source_options
from lexconv.errors import Problem


@click.command("update", short_help="Carry an edited table back into the original files.")
@click.argument("originals", nargs=-1, required=True, metavar="ORIGINAL...")
@click.argument("edited", metavar="EDITED")
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="OUTPUT",
    help="The new file, or a folder for several originals; - is standard output.",
)
@click.option("--remove-missing", is_flag=True, help="Remove the entries that have no row.")
@source_options
def command(originals: tuple[str, ...], edited: str, output: str, **keywords: Any) -> None:
    """Change and add just the entries that differ in the table EDITED, and list them.
    Comments, layout and whatever the table has no column for stay as they are.

    \b
    Example:
      lexconv export lexicon.tdl -o lexicon.xlsx
      lexconv update lexicon.tdl lexicon.xlsx -o new-lexicon.tdl
    """
    result = lexconv.update(originals, edited, output, **keywords)
    report(result.notes)
    for change in result.changes:
        click.echo(str(Problem(change.describe(), change.file, change.line)), err=output == "-")
    counts = Counter(change.action for change in result.changes)
    changed = counted(counts["changed"], "entry", "entries")
    click.echo(
        f"changed {changed}, added {counts['added']:,}, removed {counts['removed']:,}", err=True
    )
    if result.missing:
        missing = counted(len(result.missing), "entry", "entries")
        hint = "" if keywords["remove_missing"] else "; --remove-missing removes such entries"
        click.echo(f"kept {missing} without a row{hint}", err=True)
    for name in result.outputs:
        click.echo(f"wrote {output_name(name)}, verified", err=True)
