"""Which columns of a lexicon hold word forms, and which only remarks."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from itertools import islice

from lexconv.model import DOC, TYPE, Group, Hierarchy, Node, Path, Value, paths
from lexconv.model.values import spelling
from lexconv.morphology.alignment import fold, overlap
from lexconv.morphology.marks import is_form, is_gap_mark
from lexconv.morphology.templates import SEPARATOR
from lexconv.morphology.units import are_segments

_SAMPLE = 40
#: A lexicon is a table of paradigms if a sample of this many entries has two columns of forms.
_ENTRIES_SAMPLED = 200
_NEIGHBOURS = 3
_MOST_VARIANTS = 2
#: Fewer rows than this may agree or differ by chance.
_LEAST_EVIDENCE = 6
_UNIQUE_SHARE = 0.9
#: A dictionary's glosses and sources recur, though less than its labels do.
_UNIQUE_IN_DICTIONARY = 0.5
#: So many words are a sentence, and no label.
_SENTENCE = 4
_REMARK = re.compile(
    r"(^|[\W_])(comment|note|remark|gloss|translation|meaning|example)(e?s)?($|[\W_])",
    re.IGNORECASE,
)
_ENDING = re.compile("[\u0300-\u036f]*[-–+]")
#: An XML attribute, or a column such as `id`, `xml:id` or `lexeme_id`.
_IDENTIFIER = re.compile(r"(^|\|)@|(^|[\W_])(id|identifier|ur[il])$", re.IGNORECASE)
#: The spelling of a form in a TEI dictionary, such as `form_lemma|orth`.
_DICTIONARY_FORM = re.compile(r"form(_[^|]*)?\|(.*\|)?orth")


def variants(value: Value) -> tuple[Value, ...]:
    return value.members if isinstance(value, Group) and value.kind == "variants" else (value,)


def forms_in(value: Value) -> list[str]:
    """The word forms of a cell. A dash, which stands for a missing one, is none."""
    texts = (text for cell in variants(value) if (text := spelling(cell)) and not is_gap_mark(text))
    return [piece for text in texts for piece in SEPARATOR.split(text)[::2] if is_form(piece)]


def is_ending(text: str) -> bool:
    """Tell whether a text starts with a hyphen, which a mark for the stem's accent may precede."""
    return bool(_ENDING.match(text))


def form_columns(lexicon: Hierarchy) -> list[Path]:
    """The columns whose cells mostly differ, and are more like their own row than like another."""
    if lexicon.dictionary:
        return [path for path in lexicon.paths() if path in lexicon.dictionary.cells]
    rows: dict[Path, list[Node]] = {path: [] for path in lexicon.paths()}
    for entry in lexicon.entries:
        for path in entry.features:
            rows[path].append(entry)
    found = [path for path in _eligible(list(rows)) if _holds_forms(rows[path], path)]
    # A column of spellings beside transcriptions is no cell of their paradigm.
    samples = {path: _sample_of_forms(rows[path], path) for path in found}
    spaced = [path for path in found if any(" " in form for form in samples[path])]
    forms = [form for path in spaced for form in samples[path]]
    if 2 * len(spaced) > len(found) and are_segments(forms):
        found = spaced
    translations = _translations(found, rows)
    return [path for path in found if path not in translations]


def _translations(columns: list[Path], rows: dict[Path, list[Node]]) -> set[Path]:
    """Find the columns that resemble each other, but not the larger paradigm in their rows."""
    groups: list[list[Path]] = []
    for path in columns:
        joinable = (group for group in groups if _may_join(group, path, rows, _NEIGHBOURS))
        if alike := next(joinable, None):
            alike.append(path)
        else:
            groups.append([path])
    paradigm = max(groups, key=len, default=[])
    translations: set[Path] = set()
    for group in groups:
        # A few forms can miss a changing stem, so these are compared with many.
        is_rival = group is not paradigm and len(group) > 1
        if is_rival and not any(_may_join(paradigm, path, rows, _SAMPLE) for path in group):
            translations.update(group)
    return translations


def _may_join(group: list[Path], path: Path, rows: dict[Path, list[Node]], compared: int) -> bool:
    """A column that shares few rows with the group may be of another part of speech."""

    def forms_of_group(entry: Node) -> list[str]:
        filled = (entry.features[cell] for cell in group if cell in entry.features)
        return _folded_forms(list(islice(filled, compared)))

    sample = _sample_with_forms(rows[path], path, 2 * _LEAST_EVIDENCE)
    shared = [entry for entry in sample if not entry.features.keys().isdisjoint(group)]
    is_open = len(shared) < _LEAST_EVIDENCE or 2 * len(shared) < len(sample)
    return is_open or _resembles(shared, path, forms_of_group)


def holds_segments(lexicon: Hierarchy, cells: Iterable[Path]) -> bool:
    """Tell whether these columns hold transcriptions, with a space between each two segments."""
    forms = []
    for path in cells:
        forms += _sample_of_forms([e for e in lexicon.entries if path in e.features], path)
    return are_segments(forms)


def remark_columns(lexicon: Hierarchy, cells: Collection[Path]) -> set[Path]:
    """Find the columns beside a paradigm's cells that say nothing of how a word inflects.

    They hold comments, translations or row numbers, and must define no class.
    """
    dictionary = lexicon.dictionary
    known = set(lexicon.paths()).difference(cells, [TYPE])
    remarks = known & dictionary.remarks if dictionary else set()
    unique_share = _UNIQUE_IN_DICTIONARY if dictionary else _UNIQUE_SHARE
    for path in known - remarks:
        values = [entry.features[path] for entry in lexicon.entries if path in entry.features]
        texts = [spelling(value) or "" for value in values]
        are_unique = len(set(values)) >= max(_LEAST_EVIDENCE, unique_share * len(values))
        are_sentences = 2 * sum(len(text.split()) >= _SENTENCE for text in texts) > len(texts)
        if _REMARK.search(path) or are_unique or are_sentences:
            remarks.add(path)
    return remarks


def _eligible(known: list[Path]) -> list[Path]:
    """Identifiers resemble their entry, as do a dictionary's examples, etyma and variants."""
    if spellings := list(filter(_DICTIONARY_FORM.fullmatch, known)):
        return [path for path in spellings if "form_variant" not in paths.split(path)]
    reserved = TYPE, DOC, paths.PREDICTED
    return [path for path in known if path not in reserved and not _IDENTIFIER.search(path)]


def _sample_of_forms(entries: list[Node], path: Path) -> list[str]:
    sample = entries[:: max(1, len(entries) // _SAMPLE)]
    texts = (spelling(each) for entry in sample for each in variants(entry.features[path]))
    return [text for text in texts if text and not is_gap_mark(text)]


def has_paradigms(lexicon: Hierarchy) -> bool:
    """Tell quickly whether most entries have several word forms, outside any list or declared type.

    >>> nouns = [Node(w, ("entry",), {"sg": w, "pl": w + "e"}) for w in ("Tag", "Hund", "Arm")]
    >>> has_paradigms(Hierarchy.flat(nouns))
    True
    """
    if lexicon.dictionary:
        # It gives forms only for the words that inflect, and only those that it must.
        return bool(form_columns(lexicon))
    sample = lexicon.entries[:: max(1, len(lexicon.entries) // _ENTRIES_SAMPLED)]
    if any(TYPE in entry.features for entry in sample):
        return False
    cells = form_columns(lexicon.with_nodes(lexicon.classes, sample))
    plain = {cell for cell in cells if paths.FIRST not in paths.split(cell)}
    return 2 * sum(len(plain.intersection(entry.features)) > 1 for entry in sample) > len(sample)


def _holds_forms(entries: list[Node], path: Path) -> bool:
    sample = _sample_with_forms(entries, path)
    if len({entry.features[path] for entry in sample}) * 2 <= len(sample):
        return False
    # These are endings, among which a dash is the zero ending and no gap.
    if 2 * sum(is_ending(forms_in(entry.features[path])[0]) for entry in sample) > len(sample):
        return False
    return _resembles(sample, path, lambda entry: _neighbours(entry, path))


def _sample_with_forms(entries: list[Node], path: Path, size: int = _SAMPLE) -> list[Node]:
    return [e for e in entries[:: max(1, len(entries) // size)] if forms_in(e.features[path])]


def _resembles(sample: list[Node], path: Path, others: Callable[[Node], list[str]]) -> bool:
    """Tell whether most forms are more like the others of their own row than those of another."""
    # In a sorted lexicon, the next row is no stranger.
    strangers = sample[len(sample) // 2 :] + sample[: len(sample) // 2]
    verdicts: Counter[bool] = Counter()
    for entry, stranger in zip(sample, strangers, strict=True):
        form = fold(forms_in(entry.features[path])[0])
        near = others(entry)
        by_chance = 0 if stranger is entry else _overlap(form, others(stranger))
        shared = _overlap(form, near)
        # The m of a gender column is in many a word.
        verdicts[shared > by_chance and (shared > 1 or form in near)] += 1
        if abs(verdicts[True] - verdicts[False]) >= _LEAST_EVIDENCE:
            break
    return verdicts[True] > verdicts[False]


def _neighbours(entry: Node, path: Path) -> list[str]:
    row = list(entry.features)
    at = row.index(path)
    near = [*row[max(0, at - _NEIGHBOURS) : at], *row[at + 1 : at + 1 + _NEIGHBOURS]]
    return _folded_forms([entry.name, *(entry.features[other] for other in near)])


def _folded_forms(cells: list[Value]) -> list[str]:
    return [fold(form) for cell in cells for form in forms_in(cell)[:_MOST_VARIANTS]]


def _overlap(form: str, others: Iterable[str]) -> int:
    return max((overlap(form, other) for other in others), default=0)
