"""Every method and variant on one lexicon, side by side."""

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, Unpack

from lexconv.induction.settings import Progress, Selection, Settings, Shape
from lexconv.model import TYPE, Hierarchy
from lexconv.model.inheritance import expand
from lexconv.morphology.principal_parts import Accuracy, accuracies
from lexconv.pipeline.collector import collector_paused
from lexconv.pipeline.files import Files
from lexconv.pipeline.options import (
    Keywords,
    given_settings,
    read_options,
)
from lexconv.pipeline.reading import read_lexicon
from lexconv.pipeline.remarks import with_whole_forms
from lexconv.report.meaning import Meaning, meaning
from lexconv.report.metrics import Baseline, Metrics, baseline, measure

_SELECTIONS: tuple[Selection, ...] = ("noc", "iig")
_SHAPES: tuple[Shape, ...] = ("tree", "defaults", "multiple")
_CLASS_LIMITS = (3, 10, 30, 100, 300, 1000)


class Trial(NamedTuple):
    variant: str
    settings: Settings
    metrics: Metrics
    seconds: float
    meaning: Meaning


class Evaluation(NamedTuple):
    baseline: Baseline
    methods: list[Trial]
    #: The cohesive method under growing limits on the number of classes.
    by_classes: list[Trial]
    #: For a table of paradigms: from the citation form, and then with each further principal part.
    prediction: list[Accuracy]


@collector_paused()
def evaluate(
    files: Files, *, progress: Progress | None = None, **keywords: Unpack[Keywords]
) -> Evaluation:
    """`shape` is for the trials by number of classes, `exceptions` for non-monotonic TDAS."""
    lexicon = read_lexicon(files, read_options(keywords).with_inputs(files))
    asked = Settings(**given_settings(keywords))
    common = replace(asked, max_classes=None)

    def run(plan: list[tuple[str, Settings]], activity: str) -> list[Trial]:
        trials = []
        for done, (variant, settings) in enumerate(plan):
            if progress:
                progress(activity, done, len(plan))
            start = time.perf_counter()
            hierarchy = with_whole_forms(lexicon, settings)
            seconds = time.perf_counter() - start
            trials.append(Trial(variant, settings, measure(hierarchy), seconds, meaning(hierarchy)))
        return trials

    methods = run(list(_variants(common)), "Trying each method")
    cohesive = replace(common, method="cohesive", exceptions=None, no_nil=False)
    unlimited = next(trial for trial in methods if trial.settings == cohesive)
    # Given a limit, the method may make more classes than it would by itself.
    fewest = _fewest_classes(lexicon)
    limits = [n for n in _CLASS_LIMITS if fewest <= n < len(lexicon.entries)]
    limits = sorted({*limits, *filter(None, [asked.max_classes])})
    plan = [(f"at most {limit:,}", replace(cohesive, max_classes=limit)) for limit in limits]
    by_classes: list[Trial] = []
    for trial in run(plan, "Limiting the classes"):
        is_repeat = bool(by_classes) and trial.metrics == by_classes[-1].metrics
        if not is_repeat or trial.settings.max_classes == asked.max_classes:
            by_classes.append(trial)
    by_classes.append(unlimited._replace(variant="no limit"))
    prediction = accuracies(expand(lexicon))
    return Evaluation(baseline(lexicon), methods, by_classes, prediction)


def _variants(common: Settings) -> Iterator[tuple[str, Settings]]:
    plain = replace(common, exceptions=None, no_nil=False)
    for shape in _SHAPES:
        yield shape, replace(plain, method="cohesive", shape=shape)
    yield "no hierarchy", replace(plain, method="flat", shape="tree")
    for selection in _SELECTIONS:
        tdas = replace(plain, method="tdas", shape="tree", select=selection, no_nil=common.no_nil)
        for n_best in (1, 2, 3):
            search = "simple" if n_best == 1 else f"{n_best}-best"
            yield f"{selection.upper()} {search} monotonic", replace(tdas, n_best=n_best)
        with_defaults = replace(tdas, shape="defaults", exceptions=common.exceptions)
        yield f"{selection.upper()} simple non-monotonic", with_defaults
    for shape in _SHAPES:
        yield shape, replace(plain, method="compact", shape=shape)


def _fewest_classes(lexicon: Hierarchy) -> int:
    return len({entry.features.get(TYPE) for entry in lexicon.entries}) + 1
