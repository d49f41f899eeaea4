"""Parts a cell into its variants, and each of those into the word that inflects and the others."""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from lexconv.morphology.templates import SEPARATOR

#: A lexeme's forms, by the number of their cell.
Forms = dict[int, str]
#: Stands for a lexeme's own particle, such as the `auf` of `mache auf` and `aufmachen`.
PARTICLE = "\x08"

#: A function word stands alone in this share of the lexemes, at least.
_FUNCTION_WORD = 0.3
#: A particle ends this share of its lexeme's forms, at least.
_PARTICLE_FORMS = 0.4


class Word(NamedTuple):
    """One variant of a cell. `before` and `after` hold articles or clitics, with their spaces."""

    cell: int
    #: What stands between it and the cell's previous variant. The first has none.
    separator: str
    before: str
    head: str
    after: str


class Words(NamedTuple):
    """The words of one lexeme."""

    words: list[Word]
    particle: str = ""


def words_of(lexemes: Sequence[Forms]) -> list[Words]:
    """Divide the forms of each lexeme.

    >>> [verb] = words_of([{0: "aufmachen", 1: "mache auf"}])
    >>> verb.particle, [word.head for word in verb.words]
    ('auf', ['machen', 'mache'])
    """
    texts = [" ".join(forms.values()) for forms in lexemes]
    spaced = [text.count(" ") >= len(forms) > 0 for text, forms in zip(texts, lexemes, strict=True)]
    uses = Counter(
        w for text, has in zip(texts, spaced, strict=True) if has for w in {*text.split()}
    )
    function_words = {w for w, n in uses.items() if n >= max(3, _FUNCTION_WORD * len(lexemes))}
    found = []
    for forms, text, has_spaces in zip(lexemes, texts, spaced, strict=True):
        if SEPARATOR.search(text):
            words = [word for cell, form in forms.items() for word in _variants(cell, form)]
        else:
            words = [Word(cell, "", "", form, "") for cell, form in forms.items()]
        found.append(_with_heads(words, function_words) if has_spaces else Words(words))
    return found


def _variants(cell: int, form: str) -> list[Word]:
    pieces = ["", *SEPARATOR.split(form)]
    if not all(pieces[1::2]):
        return [Word(cell, "", "", form, "")]
    pairs = zip(pieces[::2], pieces[1::2], strict=True)
    return [Word(cell, separator, "", text, "") for separator, text in pairs]


def _with_heads(words: list[Word], function_words: set[str]) -> Words:
    """Set the particle apart, and then the words that are unlike the lexeme's shortest form."""
    particle = _particle_of([word.head for word in words], function_words)
    if particle:
        words = [_without_particle(word, particle) for word in words]
    content = (
        " ".join(w for w in word.head.split(" ") if w not in function_words) for word in words
    )
    lengths = Counter(text for text in content if text)
    if not lengths:
        return Words(words, particle)
    model = min(lengths, key=lambda text: (text.count(" "), -lengths[text]))
    return Words([_with_head(word, model, function_words) for word in words], particle)


def _particle_of(forms: list[str], function_words: set[str]) -> str:
    """Find the word that ends many of the forms, and that starts or ends all the others."""
    last_words = Counter(form.rpartition(" ")[2] for form in forms if " " in form)
    for particle, count in last_words.most_common(1):
        rests = [_without_particle(Word(0, "", "", form, ""), particle).head for form in forms]
        is_everywhere = all(rest and rest != form for rest, form in zip(rests, forms, strict=True))
        has_stem = any(set(rest.split()) - function_words for rest in rests)
        if particle and count >= _PARTICLE_FORMS * len(forms) and is_everywhere and has_stem:
            return particle
    return ""


def _without_particle(word: Word, particle: str) -> Word:
    if word.head.endswith(f" {particle}"):
        return word._replace(head=word.head[: -len(particle) - 1], after=f" {PARTICLE}")
    if word.head.startswith(particle):
        rest = word.head.removeprefix(particle)
        return word._replace(before=PARTICLE + " " * rest.startswith(" "), head=rest.lstrip(" "))
    return word


def _with_head(word: Word, model: str, function_words: set[str]) -> Word:
    """Take for the head as many words as the model has, and those that are most like it."""
    pieces, size = word.head.split(" "), model.count(" ") + 1
    if len(pieces) <= size:
        return word
    runs = [" ".join(pieces[start : start + size]) for start in range(len(pieces) - size + 1)]
    open_runs = [run for run in runs if run not in function_words] or runs
    start = runs.index(max(open_runs, key=lambda run: _likeness(run, model)))
    if not runs[start]:
        return word
    before = "".join(f"{piece} " for piece in pieces[:start])
    after = "".join(f" {piece}" for piece in pieces[start + size :])
    return word._replace(before=word.before + before, head=runs[start], after=after + word.after)


def _likeness(text: str, model: str) -> float:
    half = len(model) // 2
    if half > 1 and (model[:half] in text or model[half:] in text):
        return half + len(text) / 100
    match = SequenceMatcher(None, text, model, autojunk=False).find_longest_match()
    return min(half, match.size) + len(text) / 100
