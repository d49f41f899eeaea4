"""Inducing inflection classes: the word forms are analysed first, and their gaps put back last."""

from collections.abc import Sequence
from dataclasses import replace

from lexconv.errors import Problem
from lexconv.induction import induce
from lexconv.induction.settings import Progress, Settings
from lexconv.model import Hierarchy, Path, paths
from lexconv.model.inheritance import push_down
from lexconv.model.patterns import matching, resolve
from lexconv.report.metrics import measure

_MOST_NAMED = 8


def with_paradigms(
    lexicon: Hierarchy, settings: Settings, forms: Sequence[str], progress: Progress | None
) -> Hierarchy:
    """Induce classes over a flat lexicon whose forms are factored, unless that makes it larger.

    `forms` are patterns for the columns of word forms. Without any, those columns are detected.

    >>> from lexconv import read
    >>> found = with_paradigms(read("samples/nouns.tsv"), Settings(shape="defaults"), (), None)
    >>> next(entry.features for entry in found.entries if entry.name == "Baum")
    {'root|1': 'B', 'root|2': 'um'}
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
    settings = _with_remarks_local(settings, lexicon, cells)

    has_defaults = settings.shape == "defaults"
    analysis = factor_forms(lexicon, cells, with_stems=has_defaults, phonology=settings.phonology)
    local = settings.required_local | analysis.local
    for_analysis = replace(settings, required_local=local, defective=analysis.defective)
    for_analysis = replace(for_analysis, clitics=tuple(sorted(analysis.clitics)))
    found = analysis.with_gaps(induce(analysis.lexicon, for_analysis, progress))
    if not has_defaults:
        found = push_down(found)
    note = _about_cells(cells, known)
    # Whole forms are stated at least once each, so most analyses need no comparison with them.
    least = len({(p, e.features[p]) for e in lexicon.entries for p in cells if p in e.features})
    if (size := measure(found).size) > least + len(lexicon.entries):
        whole = induce(lexicon, settings, progress)
        if measure(whole).size < size:
            found, note = whole, "the word forms stay whole, since factoring them saves nothing"
    return replace(found, notes=[*found.notes, Problem(note, severity="note")])


def with_whole_forms(
    lexicon: Hierarchy, settings: Settings, progress: Progress | None
) -> Hierarchy:
    """Induce classes over a flat lexicon as it stands. Only a dictionary's grammar defines any."""
    if lexicon.dictionary:
        settings = _with_remarks_local(settings, lexicon, ())
        settings = _preferring(settings, lexicon, lexicon.dictionary.classifiers)
    return induce(lexicon, settings, progress)


def _preferring(settings: Settings, lexicon: Hierarchy, patterns: Sequence[str]) -> Settings:
    """Split on these paths unless told otherwise, since one pair alone would pay for no class."""
    known = [path for path in lexicon.paths() if path not in settings.required_local]
    given = (*settings.prefer, *settings.defer, *settings.local)
    steered = {path for pattern in given for path in matching(pattern, known)}
    named = dict.fromkeys(path for pattern in patterns for path in matching(pattern, known))
    return replace(settings, prefer=(*settings.prefer, *(p for p in named if p not in steered)))


def _with_remarks_local(settings: Settings, lexicon: Hierarchy, cells: Sequence[Path]) -> Settings:
    """Keep the remarks in the entries, unless --prefer names them."""
    from lexconv.morphology.columns import remark_columns

    known = lexicon.paths()
    preferred = {path for pattern in settings.prefer for path in matching(pattern, known)}
    remarks = remark_columns(lexicon, cells) - preferred
    return replace(settings, required_local=settings.required_local | remarks)


def _about_cells(cells: list[Path], known: list[Path]) -> str:
    others = [paths.label(path) for path in known if path not in cells]
    message = f"word forms in {len(cells)} of {len(known)} columns"
    if others:
        more = ", ..." if others[_MOST_NAMED:] else ""
        message += f"; left whole: {', '.join(others[:_MOST_NAMED])}{more}"
    return message
