"""Define `lexconv complete`, which fills the gaps in a table of paradigms."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

import lexconv
from lexconv.cli.console import counted, output_name, progress_bar, report
from lexconv.cli.options import (
    json_option,
    outputs_or_stdout,
    selection_options,
    source_options,
    table_output_options,
)
from lexconv.errors import Problem

if TYPE_CHECKING:
    from lexconv.pipeline.complete import Completion


@click.command("complete", short_help="Fill the gaps in a table of paradigms.")
@click.argument("inputs", nargs=-1, required=True, metavar="TABLE...")
@table_output_options
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1),
    default=0.0,
    metavar="F",
    help="Leave out the guesses that are less sure than this.",
)
@json_option
@source_options
@selection_options
def command(
    inputs: tuple[str, ...], outputs: tuple[str, ...], as_json: bool, **keywords: Any
) -> None:
    """Guess the forms that are marked #MISSING# or ?, or are empty although like words have them.
    A last column {predicted} lists each row's guesses, and a workbook shades them by confidence.

    Says what accuracy to expect, and which forms to ask a speaker for next.

    \b
    Example:
      lexconv complete verbs.xlsx -o all-verbs.xlsx
    """
    outputs = outputs_or_stdout(outputs, keywords["to_format"])
    with progress_bar() as progress:
        result = lexconv.complete(inputs, outputs, progress=progress, **keywords)
    report(result.notes, everything=True)
    if as_json:
        click.echo(_json(result), err="-" in outputs)
    for line in _summary(result):
        click.echo(str(Problem(line)), err=True)
    for name in result.outputs:
        click.echo(f"wrote {output_name(name)}, verified", err=True)


def _json(result: "Completion") -> str:
    import json

    from lexconv.model.notation import to_text
    from lexconv.model.values import spelling

    guesses = []
    for guess in result.guesses:
        form = spelling(guess.form) or to_text(guess.form)
        guesses.append(guess._replace(form=form, confidence=round(guess.confidence, 3))._asdict())
    questions = [each._replace(settles=round(each.settles, 1)) for each in result.questions]
    record = {
        "guesses": guesses,
        "unfilled": result.unfilled,
        "expected": result.expected._asdict(),
        "questions": [each._asdict() for each in questions],
    }
    return json.dumps(record, indent=1, ensure_ascii=False)


def _summary(result: "Completion") -> Iterator[str]:
    if not (result.guesses or result.unfilled):
        yield "found no gap to fill; put ? in a cell to ask for its form"
        return
    words = counted(len({guess.row for guess in result.guesses}), "word")
    left = f"; {result.unfilled:,} still missing" if result.unfilled else ""
    yield f"filled {counted(len(result.guesses), 'cell')} of {words}{left}"
    right_forms, forms, right_paradigms, paradigms = result.expected
    if forms:
        yield (
            f"expect {right_forms / forms:.0%} of the forms and {right_paradigms / paradigms:.0%} "
            f"of the paradigms to be right, from hiding {counted(forms, 'known form')}"
        )
    elif result.guesses:
        yield "too few forms are known to tell what accuracy to expect"
    if result.questions:
        yield "ask a speaker next for:"
    for question in result.questions:
        yield f"  {question.word}: {question.cell}"
