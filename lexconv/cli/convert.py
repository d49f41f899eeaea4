"""Define `lexconv convert`, which induces a hierarchy and writes it."""

from typing import Any

import click

import lexconv
from lexconv.cli.console import progress_bar, report
from lexconv.cli.options import (
    induction_options,
    input_options,
    output_options,
    outputs_or_stdout,
)


@click.command("convert", short_help="Induce a hierarchy and write it, verified.")
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@output_options
@induction_options
@click.option(
    "--stem/--no-stem",
    default=None,
    help="Factor word forms into roots, stems and endings. Default: for DATR, alone or with views.",
)
@click.option("--forms", multiple=True, metavar="PATH", help="The columns that hold word forms.")
@click.option("--morphs", is_flag=True, help="Tables and views: cut each form, as in ev-ler-de.")
@click.option("--rules", metavar="FILE", help="Use these sound rules, and look for no others.")
@input_options
@click.option("--types", metavar="FILE", help="TDL: write the new types to this file.")
@click.option("--type-map", metavar="FILE", help="TDL: a table of each entry's old and new type.")
@click.option(
    "--names",
    metavar="TEMPLATE",
    help="TDL: how to name a new type, from {words}, {parent}, {stem} and {ending}.",
)
@click.option("--below", metavar="CLASS", help="Pictures: draw the part below this class.")
@click.option("--levels", type=click.IntRange(1), metavar="N", help="Pictures: levels to draw.")
def command(inputs: tuple[str, ...], outputs: tuple[str, ...], **keywords: Any) -> None:
    """Read a lexicon, induce a hierarchy and write it. Each output is read back and compared with
    the input before it is put in place.

    Reads and writes .avm .tdl .dtr .xml .csv .tsv .xlsx .json, also gzipped. Reads .xls .ods .txt
    .fcfg .sfm .lift and Paralex packages. Writes .html .svg .dot .graphml .tex .rules.

    \b
    Examples:
      lexconv convert affixes.tsv -o affixes.tdl -o affixes.dtr -o affixes.xml
      lexconv convert nouns.xlsx -o nouns.dtr
      lexconv convert lex_v.tdl --grammar ace/config.tdl -o new/lex_v.tdl --types new/types.tdl
    """
    from lexconv.cli.summary import summary

    outputs = outputs_or_stdout(outputs, keywords["to_format"])
    with progress_bar() as progress:
        conversion = lexconv.convert(inputs, outputs, progress=progress, **keywords)
    report(note for note in conversion.notes if note.severity == "warning")
    for line in summary(conversion):
        click.echo(line, err=True)
    report(note for note in conversion.notes if note.severity == "note")
