"""Define `lexconv evaluate`, which measures every method on a lexicon."""

from typing import TYPE_CHECKING, Any

import click

import lexconv
from lexconv.cli.console import counted, print_table, progress_bar
from lexconv.cli.options import input_options, json_option, search_options, shape_option
from lexconv.model import paths

if TYPE_CHECKING:
    from lexconv.morphology.principal_parts import Accuracy
    from lexconv.pipeline.evaluate import Trial

_FIGURES = ("Feat", "APL", "Nodes", "classes", "links", "size", "redundancy", "seconds")
_SHARES = ("defined", "minority")


@click.command("evaluate", short_help="Measure every method and variant on a lexicon.")
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@json_option
@shape_option
@search_options
@click.option("--max-classes", type=click.IntRange(1), metavar="N", help="Try this limit too.")
@input_options
def command(inputs: tuple[str, ...], as_json: bool, **keywords: Any) -> None:
    """Measure the cohesive and compact methods in each shape and each variant of TDAS, and then the
    cohesive method by number of classes (for --shape).

    Feat is the pairs stated, APL the mean path length from the root to an entry, and Nodes the
    classes and entries. Size is Feat + links, and redundancy is size - floor. Defined is the share
    of classes that two conditions pick out of their parents. Minority is the share of the classes'
    values that fewer than half of their members have.

    For a table of paradigms, also finds its principal parts, and how well they predict the other
    forms of a quarter of the words.

    \b
    Example:
      lexconv evaluate morphs.avm
    """
    with progress_bar() as progress:
        evaluation = lexconv.evaluate(inputs, progress=progress, **keywords)
    base, methods, by_classes, prediction = evaluation
    if as_json:
        import json

        lists = {"methods": methods, "by_classes": by_classes}
        records = {key: [_record(t, base.floor) for t in trials] for key, trials in lists.items()}
        trials = [each._asdict() | {"given": _labels(each)} for each in prediction]
        parts = _labels(prediction[-1]) if prediction else []
        predicted = {"prediction": trials, "principal_parts": parts}
        click.echo(json.dumps(base._asdict() | records | predicted, indent=1))
        return
    entries = counted(base.entries, "entry", "entries")
    click.echo(f"{entries}, {counted(base.flat, 'pair')} when flat, floor {base.floor:,}\n")
    rows = [[t.settings.method, t.variant, *_cells(t, base.floor)] for t in methods]
    print_table(["method", "variant", *_FIGURES, *_SHARES], rows, text_columns=2)
    click.echo()
    rows = [[t.settings.shape, t.variant, *_cells(t, base.floor)] for t in by_classes]
    print_table(["shape", "--max-classes", *_FIGURES, *_SHARES], rows, text_columns=2)
    if prediction:
        click.echo(f"\nprincipal parts: {', '.join(_labels(prediction[-1]))}\n")
        rows = [
            [", ".join(_labels(each)), f"{each.forms:,}", f"{each.right / each.forms:.1%}"]
            for each in prediction
        ]
        print_table(["predicted from", "forms", "right"], rows, text_columns=1)


def _labels(accuracy: "Accuracy") -> list[str]:
    return list(map(paths.label, accuracy.given))


def _figures(trial: "Trial", floor: int) -> tuple[float, ...]:
    m = trial.metrics
    length, seconds = round(m.path_length, 2), round(trial.seconds, 2)
    return m.pairs, length, m.nodes, m.classes, m.links, m.size, m.size - floor, seconds


def _cells(trial: "Trial", floor: int) -> list[str]:
    figures = [f"{n:,}" if isinstance(n, int) else f"{n:.2f}" for n in _figures(trial, floor)]
    return figures + ["-" if share is None else f"{share:.1%}" for share in trial.meaning]


def _record(trial: "Trial", floor: int) -> dict[str, object]:
    settings = trial.settings
    shown = ("select", "n_best", "exceptions", "no_nil") if settings.method == "tdas" else ()
    return {
        "variant": trial.variant,
        **{name: getattr(settings, name) for name in ("method", "shape", *shown, "max_classes")},
        **dict(zip(map(str.lower, _FIGURES), _figures(trial, floor), strict=True)),
        **{name: share and round(share, 6) for name, share in trial.meaning._asdict().items()},
    }
