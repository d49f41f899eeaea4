"""Translates the model's paths and values to DATR's atoms, and back."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple, cast

from lexconv.errors import LexconvError
from lexconv.formats.common.names import Spelling
from lexconv.formats.datr.dump import Values
from lexconv.formats.datr.evaluator import Evaluator
from lexconv.formats.datr.speller import OR_ATOM, Speller
from lexconv.formats.datr.spelling import is_bare, spell_path
from lexconv.formats.datr.terms import NO_TEXT, Atoms, Descriptor, Gap, Term
from lexconv.formats.datr.theory import Theory
from lexconv.model import MAX_DEPTH, TYPE, Form, Group, Leaf, Pairs, Path, Reference, Value, paths
from lexconv.model.notation import from_text, to_text
from lexconv.model.references import forms_in
from lexconv.model.sound_rules import BOUNDARY, sounds_of
from lexconv.model.values import ABSENCE, EMPTY_NODE, LeafKind, is_shared, spelling

#: The path of the declared type.
TYPE_ATOM = "_type"
#: Ends a path that is the start of another, so that its value does not leak to the longer one.
END_ATOM = "_value"
#: Starts the path that tells with which other one a path shares its node.
SAME_ATOM = "_same"
#: The one path of a class that has nothing to say: Sussex DATR fails on a node without any.
CLASS_ATOM = "_class"
#: The hidden node that gives the `Kind` of paths.
KINDS_NODE = "PATH_KINDS"
_MOST_VALUES = 50_000

# Sussex DATR hands every atom to Prolog, which takes these for numbers even in quotes...
_NUMBER = (
    r"[+-]?(?:\d+(?:(?: |_\s*)\d+)*(?:\.\d+)?(?:[eE][+-]?\d+|Inf|NaN|r\d[\d_ ]*)?"
    r"|0[xob][\da-fA-F_ ]+|\d+'[\s\S]+|\d[\s\S]*\x00[\s\S]*|(?=\d)[\s\S]*(?![0-9])\d[\s\S]*)"
)
# ...and prints only these as they were typed.
_PLAIN_NUMBER = r"0|-?[1-9][0-9]*|-?(?:0(?!\.0000)|[1-9][0-9]{0,6})\.(?:0|[0-9]{0,6}[1-9])"
_ALTERED = re.compile(rf"(?!(?:{_PLAIN_NUMBER})\Z)(?:{_NUMBER})\Z")
_RESERVED = "|".join((TYPE_ATOM, END_ATOM, SAME_ATOM, CLASS_ATOM))
_FEATURES = Spelling(rf"\A(?={_ALTERED.pattern}|(?:{_RESERVED})\Z).")


class Kind(NamedTuple):
    """How the values of one path are read."""

    #: The kind of bare text, where that is not its natural one.
    assumed: LeafKind | None = None
    #: Whether the atoms are the parts of one word form.
    is_form: bool = False
    #: Whether those parts are segments, with a space between each two.
    has_segments: bool = False
    #: Whether sound rules will see the text, so that each sound must be an atom.
    in_sounds: bool = False
    spellers: tuple[Speller, ...] = ()

    @property
    def is_spaced(self) -> bool:
        return self.has_segments or not self.is_form

    def atoms(self) -> Atoms:
        joining = "segments" if self.has_segments else "form" if self.is_form else None
        return tuple(filter(None, (self.assumed, joining)))

    @classmethod
    def of_atoms(cls, atoms: Atoms) -> "Kind":
        assumed: LeafKind | None = "atom" if "atom" in atoms else None
        has_segments = "segments" in atoms
        is_form = has_segments or "form" in atoms
        return cls("string" if "string" in atoms else assumed, is_form, has_segments)


class Stem(str):
    """An atom that stands for the value at `path`. It equals no atom of a text."""

    @classmethod
    def of(cls, path: Path, is_spaced: bool = True) -> "Stem":
        return cls(f"{NO_TEXT}{'+' if is_spaced else '-'}{path}")

    @property
    def path(self) -> Path:
        return self[2:]

    @property
    def is_spaced(self) -> bool:
        """False if it needs no space among segments, as it is empty or brings its own."""
        return self[1] == "+"


class Column(NamedTuple):
    """What a path of the theory tells: the value of `path`, or with which path it is shared."""

    path: Path
    is_sharing: bool = False

    def atoms(self) -> Atoms:
        if self.is_sharing:
            return SAME_ATOM, *feature_atoms(self.path)
        return feature_atoms(self.path) or (TYPE_ATOM,)

    @classmethod
    def of_atoms(cls, atoms: Atoms) -> "Column":
        if len(atoms) > 1 and atoms[-1] == END_ATOM:
            atoms = atoms[:-1]
        if len(atoms) > 1 and atoms[0] == SAME_ATOM:
            return cls(path_of(atoms[1:]), is_sharing=True)
        return cls(TYPE if atoms == (TYPE_ATOM,) else path_of(atoms or (END_ATOM,)))


def feature_atoms(path: Path) -> Atoms:
    """Spell each feature of a path as one atom."""
    return tuple(map(_FEATURES.escape, paths.split(path)))


def path_of(atoms: Atoms) -> Path:
    """Give the model's path for the atoms of a DATR path."""
    features = (_FEATURES.unescape(atom) or "_n1_" for atom in atoms)
    return paths.join(feature.replace("|", "_x007C_") for feature in features)


def encode(value: Value, kind: Kind, stem_path: Callable[[Path], Atoms]) -> list[Term]:
    """Spell a value as the right side of an equation. `stem_path` spells the path of a stem."""
    if kind.is_form:
        return _encode_form(value, kind, stem_path)
    atoms = _as_sequence(value)
    if atoms is not None and decode(atoms, kind) == value and not any(map(is_altered, atoms)):
        return list(atoms)
    return [_atom(value, kind.assumed)]


def decode(atoms: Atoms, kind: Kind) -> Value:
    """Give the value that a sequence of atoms stands for.

    >>> decode(("Tag", "es"), Kind(is_form=True)), decode(("Tag", "es"), Kind())
    ('Tages', 'Tag es')
    """
    if Gap in map(type, atoms):
        return cast(Gap, atoms[0]).value if len(atoms) == 1 else ABSENCE
    if kind.is_form and OR_ATOM in atoms:
        return Group("variants", tuple(decode(each, kind) for each in _variants(atoms)))
    if Stem in map(type, atoms):
        return _form_with_stems(_with_spaces(atoms) if kind.is_spaced else atoms)
    if len(atoms) == 1:
        return from_text(atoms[0], kind.assumed)
    if kind.is_form:
        text = _joined(_with_spaces(atoms) if kind.has_segments else atoms)
    else:
        text = " ".join(atoms)
        if tuple(text.split()) != atoms:
            return Group("sequence", atoms)
    return Leaf(kind.assumed, text) if kind.assumed else text


def _variants(atoms: Atoms) -> Iterator[Atoms]:
    start = 0
    for position, atom in enumerate(atoms):
        if atom == OR_ATOM:
            yield atoms[start:position]
            start = position + 1
    yield atoms[start:]


def _form_with_stems(atoms: Iterable[str]) -> Value:
    parts: list[str | Reference] = []
    for is_stem, run in groupby(atoms, lambda atom: type(atom) is Stem):
        if is_stem:
            parts += [Reference(cast(Stem, stem).path) for stem in run]
        else:
            parts.append(_joined(run))
    return Form.of(parts)


def _with_spaces(atoms: Atoms) -> Iterator[str]:
    has_begun = False
    for atom in atoms:
        if not isinstance(atom, Stem) or atom.is_spaced:
            if has_begun:
                yield " "
            has_begun = True
        yield atom


def _joined(atoms: Iterable[str]) -> str:
    """Join the atoms of a word. One in braces is in the notation for values."""
    return "".join([a if a[:1] != "{" else spelling(from_text(a)) or "" for a in atoms])


def is_altered(atom: str) -> bool:
    """Whether Sussex DATR makes another number of the atom."""
    return bool(_ALTERED.match(atom))


def _as_sequence(value: Value) -> Atoms | None:
    """Atoms for a value that reads better as none or several than as one in quotes."""
    if isinstance(value, Group):
        return tuple(member for member in value.members if isinstance(member, str))
    text = spelling(value)
    if not text:
        return None if text is None else ()
    words = tuple(text.split(" "))
    return words if len(words) > 1 and all(map(is_bare, words)) else None


def _encode_form(value: Value, kind: Kind, stem_path: Callable[[Path], Atoms]) -> list[Term]:
    if (kind.has_segments or kind.in_sounds) and (text := spelling(value)) is not None:
        return _text_atoms(text, kind)
    if isinstance(value, Form) and value.phonology:
        return _encode_morphs(value, kind._replace(in_sounds=True), stem_path)
    terms: list[Term] = []
    if isinstance(value, Form):
        for part in value.parts:
            if isinstance(part, Reference):
                terms.append(Descriptor(None, stem_path(part.path), quoted=True))
            else:
                terms += _text_atoms(part, kind)
        return terms
    is_apart = kind.has_segments or forms_in(value)
    if isinstance(value, Group) and value.kind == "variants" and is_apart:
        for member in value.members:
            if terms:
                terms.append(OR_ATOM)
            terms += _encode_form(member, kind, stem_path)
        return terms
    is_empty = spelling(value) == "" and decode((), kind) == value
    return [] if is_empty else _form_atoms(value, kind.assumed)


def _encode_morphs(form: Form, kind: Kind, stem_path: Callable[[Path], Atoms]) -> list[Term]:
    speller = next((each for each in kind.spellers if each.phonology == form.phonology), None)
    morphs = (_encode_form(Form((part,)), kind, stem_path) for part in form.parts)
    terms: list[Term] = []
    for morph in filter(None, morphs):
        if terms and speller and speller.has_boundaries:
            terms.append(BOUNDARY)
        terms += morph
    return [Descriptor(speller.node, tuple(terms))] if speller else terms


def _text_atoms(text: str, kind: Kind) -> list[Term]:
    if kind.in_sounds:
        return list(map(sound_atom, sounds_of(text, kind.has_segments)))
    return list(map(sound_atom, text.split())) if kind.has_segments else _form_atoms(text, None)


def sound_atom(sound: str) -> str:
    return _atom(sound, None, in_form=True)


def _form_atoms(value: Value, assumed: LeafKind | None) -> list[Term]:
    """The atoms of a form are joined, so 007 can be given as 0 0 7."""
    text = spelling(value) or ""
    is_spelt_out = is_altered(text) and text.isascii() and text.isprintable()
    if is_spelt_out and decode(tuple(text), Kind(assumed, is_form=True)) == value:
        return list(text)
    return [_atom(value, assumed, in_form=True)]


def _atom(value: Value, assumed: LeafKind | None, in_form: bool = False) -> str:
    text = to_text(value, assumed)
    if is_altered(text) or (in_form and text == OR_ATOM):
        return f"{{{value.kind if isinstance(value, Leaf) else 'text'} {text}}}"
    return text


def kinds_of(theory: Theory, shown: list[Atoms]) -> dict[Atoms, Kind]:
    """Find how each path's values are to be read, from the node PATH_KINDS if there is one."""
    evaluator, is_declared = Evaluator(theory), KINDS_NODE in (theory.hidden or ())
    kinds = {}
    for path in shown:
        atoms = evaluator.value(KINDS_NODE, path) if is_declared else None
        usual = Kind("atom" if Column.of_atoms(path).path == TYPE else None)
        kinds[path] = Kind.of_atoms(atoms) if atoms else usual
        if theory.spellers and kinds[path].is_form:
            kinds[path] = kinds[path]._replace(spellers=tuple(theory.spellers.values()))
    return kinds


def _check_paths(theory: Theory, columns: dict[Atoms, Column]) -> None:
    """Refuse a shown path that is too deep, or that means the same as an earlier one."""
    firsts: dict[Column, Atoms] = {}
    for path, column in columns.items():
        if column.path.count("|") >= MAX_DEPTH:
            message = f"a path is deeper than the limit of {MAX_DEPTH} features"
        elif (first := firsts.setdefault(column, path)) != path:
            message = f"{spell_path(first)} and {spell_path(path)} are one attribute"
        else:
            continue
        place = theory.shown.get(path) if theory.shown else None
        raise LexconvError(place.problem(message) if place else theory.source.problem(message))


class Decoder:
    """A decoder reads the values of the `shown` paths, each according to its kind."""

    def __init__(self, theory: Theory, shown: dict[Atoms, Kind]) -> None:
        self._columns = [Column.of_atoms(path) for path in shown]
        #: Whether a reentrancy or an empty node has been met, which plain union cannot inherit.
        self.is_nested = False
        self._values: dict[tuple[Kind, Atoms], Value] = {}
        self._kinds = list(shown.values())
        _check_paths(theory, dict(zip(shown, self._columns, strict=True)))

    def value(self, atoms: Atoms, kind: Kind) -> Value:
        if (value := self._values.get((kind, atoms))) is None:
            value = decode(atoms, kind)
            if type(value) is Leaf:
                self.is_nested |= value == EMPTY_NODE or is_shared(value)
            if len(self._values) < _MOST_VALUES:
                self._values[kind, atoms] = value
        return value

    def pairs(self, values: Values) -> Pairs:
        """Turn one node's values into pairs, with its reentrancies restored."""
        pairs: Pairs = {}
        shared: Pairs = {}
        for position, atoms in values.items():
            path, is_sharing = self._columns[position]
            if is_sharing:
                shared[path] = Leaf("same", path_of(atoms))
                self.is_nested = True
                continue
            pairs[path] = self.value(atoms, self._kinds[position])
        if not shared:
            return pairs
        # What is found at and below a shared path is only a copy.
        kept = {p: v for p, v in pairs.items() if shared.keys().isdisjoint(paths.prefixes(p))}
        return kept | {
            path: value
            for path, value in shared.items()
            if shared.keys().isdisjoint(paths.prefixes(path.rpartition("|")[0]))
        }
