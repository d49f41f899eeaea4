"""Define `lexconv add`, which files new entries under existing classes."""

from typing import TYPE_CHECKING, Any

import click

import lexconv
from lexconv.cli.console import counted, output_name, report
from lexconv.cli.options import json_option, output_options, outputs_or_stdout, source_options
from lexconv.errors import OpenLabelsError, Problem

if TYPE_CHECKING:
    from lexconv.pipeline.add import Addition


@click.command("add", short_help="File new entries under the existing classes.")
@click.argument("hierarchy", metavar="HIERARCHY")
@click.argument("new", nargs=-1, required=True, metavar="NEW...")
@output_options
@json_option
@click.option(
    "--shape",
    type=click.Choice(("tree", "defaults", "multiple"), case_sensitive=False),
    help="With defaults, a new entry may override its class. Default: as HIERARCHY does.",
)
@click.option(
    "--complete", is_flag=True, help="Give each new word its predicted forms, and mark it."
)
@click.option(
    "--map",
    "label_map",
    metavar="FILE",
    help="With --grammar, a table of a word list's label columns and the {type} of each row.",
)
@source_options
def command(
    hierarchy: str, new: tuple[str, ...], outputs: tuple[str, ...], as_json: bool, **keywords: Any
) -> None:
    """Put each new entry under the class that leaves it least to state. No class and no old entry
    changes, and without --complete or --grammar a new entry gets no value that it was not given.

    With --grammar, NEW may be a word list. Its labels get the types of the listed words that the
    lexicon has, and names and predicates follow the lexicon's pattern. If a label is left open,
    a draft for --map is printed.

    Lists where each entry went, those that fit badly, and the values that an entry seems to lack.

    \b
    Example:
      lexconv add nouns.dtr new-nouns.csv -o more-nouns.dtr
    """
    outputs = outputs_or_stdout(outputs, keywords["to_format"])
    try:
        addition = lexconv.add(hierarchy, new, outputs, **keywords)
    except OpenLabelsError as error:
        click.echo(error.draft, nl=False)
        raise
    report(addition.notes)
    _print(addition, as_json, to_stderr="-" in outputs)
    bad = sum(bool(filed.misfit) for filed in addition.filed)
    incomplete = sum(bool(filed.suggestions) for filed in addition.filed)
    added = counted(len(addition.filed), "entry", "entries")
    remarks = f"{bad:,} fitting badly, {incomplete:,} incomplete"
    if predicted := sum(bool(filed.predicted) for filed in addition.filed):
        remarks += f", {predicted:,} with predicted forms"
    click.echo(f"added {added}: {remarks}", err=True)
    for output in addition.outputs:
        name = output_name(output.name)
        click.echo(f"wrote {name}{', verified' if output.readable else ''}", err=True)


def _print(addition: "Addition", as_json: bool, to_stderr: bool) -> None:
    if as_json:
        import json

        records = [filed.as_json() for filed in addition.filed]
        click.echo(json.dumps(records, indent=1, ensure_ascii=False), err=to_stderr)
        return
    lines = (f"{Problem(line)}\n" for filed in addition.filed for line in filed.lines())
    click.echo("".join(lines), err=to_stderr, nl=False)
