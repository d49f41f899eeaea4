"""Inducing inflection classes: the word forms are analysed first, and their gaps put back last."""

from collections.abc import Sequence
from dataclasses import replace

from lexconv.errors import Problem
from lexconv.induction import induce
from lexconv.induction.settings import Progress, Settings
from lexconv.model import Hierarchy, Path, paths
from lexconv.model.inheritance import push_down
from lexconv.model.patterns import resolve
from lexconv.pipeline.remarks import with_labels_first, with_remarks_local, with_whole_forms
from lexconv.report.metrics import measure

_MOST_NAMED = 8
#: An analysis may be somewhat larger than the whole forms, as that of a few words is.
_MUCH_SMALLER = 0.8


def with_paradigms(
    lexicon: Hierarchy,
    settings: Settings,
    forms: Sequence[str],
    progress: Progress | None,
    *,
    always: bool = False,
) -> Hierarchy:
    """Induce classes over a flat lexicon whose forms are factored, unless that makes it larger.

    `forms` are patterns for the columns of word forms. Without any, those columns are detected.
    With `always`, the forms are factored whatever the size.

    >>> from lexconv import read
    >>> found = with_paradigms(read("samples/nouns.tsv"), Settings(shape="defaults"), (), None)
    >>> next(entry.features for entry in found.entries if entry.name == "Baum")
    {'root': 'Baum'}
    """
    from lexconv.morphology.columns import form_columns
    from lexconv.morphology.factoring import factor_forms

    if settings.reviewed and settings.reviewed.hidden:
        # The reviewed classes bring their own analysis.
        return induce(lexicon, settings, progress)
    known = lexicon.paths()
    named = {path for pattern in forms for path in resolve("--forms", pattern, known)}
    cells = [path for path in known if path in named] if forms else form_columns(lexicon)
    if not cells:
        whole = with_whole_forms(lexicon, settings, progress)
        message = "--stem found no column of word forms; name them with --forms"
        return replace(whole, notes=[*whole.notes, Problem(message, severity="warning")])
    settings = with_remarks_local(settings, lexicon, cells)

    has_defaults = settings.shape == "defaults"
    analysis = factor_forms(lexicon, cells, with_stems=has_defaults, phonology=settings.phonology)
    local = settings.required_local | analysis.local
    for_analysis = replace(
        with_labels_first(settings, lexicon),
        required_local=local,
        defective=analysis.defective,
        clitics=tuple(sorted(analysis.clitics)),
    )
    found = analysis.with_gaps(induce(analysis.lexicon, for_analysis, progress))
    if not has_defaults:
        found = push_down(found)
    note = _about_cells(cells, known)
    # Whole forms are stated at least once each, so most analyses need no comparison with them.
    least = len({(p, e.features[p]) for e in lexicon.entries for p in cells if p in e.features})
    if not always and (size := measure(found).size) > least + len(lexicon.entries):
        whole = with_whole_forms(lexicon, settings, progress)
        if measure(whole).size < _MUCH_SMALLER * size:
            found, note = whole, "the word forms stay whole, since factoring them saves nothing"
    notes = [*found.notes, Problem(note, severity="note")]
    return replace(found, cells=tuple(cells), notes=notes)


def _about_cells(cells: list[Path], known: list[Path]) -> str:
    others = [paths.label(path) for path in known if path not in cells]
    message = f"word forms in {len(cells)} of {len(known)} columns"
    if others:
        more = ", ..." if others[_MOST_NAMED:] else ""
        message += f"; left whole: {', '.join(others[:_MOST_NAMED])}{more}"
    return message
