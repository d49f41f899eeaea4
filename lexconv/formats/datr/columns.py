"""Chooses how a hierarchy's paths and values are spelt in a theory."""

from collections.abc import Callable, Collection, Iterator

from lexconv.formats.common.names import Namespace
from lexconv.formats.datr.defaults import fewest_equations
from lexconv.formats.datr.gaps import GAP_NODES, gap_node_name, typed_gaps
from lexconv.formats.datr.slots import affix_paths, slot_of, slots_in_order
from lexconv.formats.datr.sound_nodes import SoundNodes, morph_paths, phonologies_in
from lexconv.formats.datr.spelling import spell_terms
from lexconv.formats.datr.terms import Atoms, Descriptor, Term
from lexconv.formats.datr.values import (
    END_ATOM,
    Column,
    Kind,
    Stem,
    decode,
    encode,
    feature_atoms,
    is_altered,
)
from lexconv.model import TYPE, Hierarchy, Pairs, Path, Value, paths
from lexconv.model.notation import column_kind
from lexconv.model.references import forms_in, referenced_paths
from lexconv.model.sound_rules import Phonology
from lexconv.model.values import is_shared, is_string, spelling
from lexconv.morphology.cells import Grid

_MOST_SIDES = 50_000


class Columns:
    """Translates the model's paths to DATR paths, and its values to right sides."""

    def __init__(
        self,
        hierarchy: Hierarchy,
        stated: list[tuple[Path, Value]],
        all_pairs: Callable[[], Iterator[Pairs]],
        names: Namespace,
        unrecorded: set[Path],
    ) -> None:
        """`all_pairs` gives the full pairs of each node, and `stated` has each of them once."""
        hidden = self._hidden = hierarchy.hidden
        values, shared = _by_path(stated, unrecorded)
        forms = {path: used for path in values if (used := referenced_paths(values[path]))}

        self._gaps = {pair for pair in stated if pair[1] in GAP_NODES}
        self._gaps |= typed_gaps(stated, forms.keys() - hidden, all_pairs())
        self.gap_nodes = _gap_nodes({value for _, value in self._gaps}, names)
        for path in {path for path, _ in self._gaps}:
            values[path] = [value for value in values[path] if (path, value) not in self._gaps]

        self.affixes = set() if shared else affix_paths(values, hidden)
        known = _in_order(hierarchy, unrecorded, forms.keys() - hidden if self.affixes else set())
        # The root comes before the stems, and `stem|2` before `stem|10`.
        helpers = sorted(hidden.intersection(known), key=lambda p: (slot_of(p), len(p), p))
        order = dict.fromkeys([TYPE, *helpers, *known, *sorted({*values, *shared})])
        #: The paths whose forms are built by rules.
        self.cells = [path for path in order if path in forms and path not in hidden]
        built = (value for path in self.cells for value in values[path])
        self.slots = slots_in_order(built, self.affixes) if self.affixes else []
        self.rank = {path: rank for rank, path in enumerate(order)}
        self.has_sharing = bool(shared)

        columns = [Column(path) for path in order if path in values]
        columns += [Column(path, is_sharing=True) for path in order if path in shared]
        self.atoms = _terminated(columns, shared)
        #: The atoms that make another path of a hidden one, as 1 does of `<root>`.
        self._continuations: set[str] = set()
        for path in self.affixes:
            self.atoms[Column(path)] = feature_atoms(path)
            self._continuations.update(feature_atoms(path)[1:])
        for path in helpers:
            if path in values and path not in self.affixes and not shared:
                self._drop_needless_end(path, all_pairs)
        self.shown = [atoms for (path, _), atoms in self.atoms.items() if path not in hidden]

        phonologies = phonologies_in(value for path in forms for value in values[path])
        self.sound_nodes = SoundNodes(phonologies, names)
        self.kinds = self._kinds(values, forms, phonologies, stated)
        self._sides: dict[tuple[Kind, Value], str] = {}

    def _drop_needless_end(self, path: Path, all_pairs: Callable[[], Iterator[Pairs]]) -> None:
        """A hidden path needs no end marker if no node has both it and a longer, hidden one."""
        longer = [other for other in self.rank if other.startswith(f"{path}|")]
        if not self._hidden.issuperset(longer) or (longer and _has_both(all_pairs(), path, longer)):
            return
        plain = self.atoms[Column(path)] = Column(path).atoms()
        self._continuations.update(feature_atoms(other)[len(plain)] for other in longer)

    def _kinds(
        self,
        values: dict[Path, list[Value]],
        forms: dict[Path, set[Path]],
        phonologies: Collection[Phonology],
        stated: list[tuple[Path, Value]],
    ) -> dict[Path, Kind]:
        """Word forms and their parts have one kind. `forms` has the paths that each refers to."""
        referred = set().union(*forms.values())
        of_words = {*forms, *referred, *self._hidden}
        of_strings = any(is_string(value) for path in referred for value in values.get(path, ()))
        form = Kind("string" if of_strings else None, is_form=True)
        segments = form._replace(has_segments=True)
        if phonologies:
            has_segments = all(each.has_segments for each in phonologies)
            form = form._replace(has_segments=has_segments, spellers=self.sound_nodes.spellers)
        elif self._are_segments({p: values[p] for p in values if p in of_words}, segments):
            form = segments
        kinds = {
            path: form if path in of_words else _kind_of(values[path])
            for path in self.rank
            if path in values
        }
        if form.spellers:
            kinds |= dict.fromkeys(
                morph_paths(stated) & kinds.keys(), form._replace(in_sounds=True)
            )
        if TYPE in values:
            kinds[TYPE] = Kind("atom")
        return kinds

    def right_side(self, path: Path, value: Value) -> str:
        if self._gaps and (path, value) in self._gaps:
            return self.gap_nodes[value]
        if (side := self._sides.get(key := (self.kinds[path], value))) is None:
            side = spell_terms(self.terms(path, value))
            if len(self._sides) < _MOST_SIDES:
                self._sides[key] = side
        return side

    def terms(self, path: Path, value: Value) -> list[Term]:
        return encode(value, self.kinds[path], self._stem_atoms)

    def suits_prefix(self, prefix: Atoms, below: list[Path], path: Path, value: Value) -> bool:
        """Whether one equation at the prefix may give this value to several paths `below` it.

        The rest of each path is appended to the references, where it must select nothing.
        """
        if path in self._hidden and spelling(value):
            return False
        if any(form.phonology and form.phonology.rules for form in forms_in(value)):
            return False
        if self.sound_nodes.spellers and not self._hidden.issuperset(referenced_paths([value])):
            # The cell that it refers to would hand the rest of the path to the sound rules.
            return False
        following = (self.atoms[Column(p)][len(prefix) :][:1] for p in below)
        is_inert = all(map(self._continuations.isdisjoint, following))
        return is_inert or not referenced_paths([value])

    def _are_segments(self, values: dict[Path, list[Value]], kind: Kind) -> bool:
        """Whether spaces part all the parts of the forms, so that none needs to be written."""
        empty = {path for path, own in values.items() if "" in map(spelling, own)}
        if any(spelling(value) != "" for path in empty for value in values[path]):
            return False
        has_spaces = False
        for value in {value for path, own in values.items() if path not in empty for value in own}:
            terms = encode(value, kind, lambda path: (path,))
            atoms = tuple(
                Stem.of(path := str((term.path or ())[0]), is_spaced=path not in empty)
                if isinstance(term, Descriptor)
                else str(term)
                for term in terms
            )
            if decode(atoms, kind) != value:
                return False
            has_spaces |= len(atoms) > 1 and decode(atoms, Kind(kind.assumed, True)) != value
        return has_spaces

    def declarations(self) -> Iterator[tuple[Atoms, str]]:
        """Give the equations of PATH_KINDS. That the type is an atom goes without saying."""
        wanted = {
            self.atoms[Column(path)]: [" ".join(kind.atoms()) if path != TYPE else ""]
            for path, kind in self.kinds.items()
            if path not in self._hidden
        }
        return fewest_equations(wanted, given="", shortest=0)

    def _stem_atoms(self, stem: Path) -> Atoms:
        return self.atoms.get(Column(stem)) or feature_atoms(stem)


def _by_path(
    stated: list[tuple[Path, Value]], unrecorded: set[Path]
) -> tuple[dict[Path, list[Value]], dict[Path, set[Path]]]:
    """Give each path's values, and apart from them the paths with which it shares its node."""
    values: dict[Path, list[Value]] = {path: [] for path in unrecorded}
    shared: dict[Path, set[Path]] = {}
    for path, value in stated:
        if is_shared(value):
            shared.setdefault(path, set()).add(value.text)
        else:
            values.setdefault(path, []).append(value)
    return values, shared


def _gap_nodes(marks: set[Value], names: Namespace) -> dict[Value, str]:
    """Name a node for each mark of a gap, the usual ones first."""
    usual = [mark for mark in GAP_NODES if mark in marks]
    others = sorted(marks - GAP_NODES.keys())
    return {mark: names.claim(gap_node_name(mark)) for mark in (*usual, *others)}


def _has_both(nodes: Iterator[Pairs], path: Path, others: list[Path]) -> bool:
    return any(path in pairs and not pairs.keys().isdisjoint(others) for pairs in nodes)


def _in_order(hierarchy: Hierarchy, unrecorded: set[Path], cells: set[Path]) -> list[Path]:
    """List the paths. If a table has been analysed, its cells come last, in paradigm order.

    A #show with variables does not keep that order, so for these `cells` it is worked out anew.
    """
    used = dict.fromkeys([*hierarchy.paths(), *sorted(unrecorded)])
    headers = hierarchy.layout.columns if hierarchy.layout else hierarchy.path_order
    order = [path for path in dict.fromkeys([*headers, *used]) if path in used]
    if not (hierarchy.layout and hierarchy.hidden):
        return order
    in_paradigm = Grid([path for path in order if path in cells]).cells if cells else []
    last = [*(path for path in hierarchy.path_order if path not in cells), *in_paradigm]
    rank = {path: rank for rank, path in enumerate(last)}
    return sorted(order, key=lambda path: rank.get(path, -1))


def _terminated(columns: list[Column], shared: dict[Path, set[Path]]) -> dict[Column, Atoms]:
    """Return each column's DATR path, with an end marker if it starts a longer path."""
    plain = {column: column.atoms() for column in columns}
    asked = set(plain.values())
    for column in columns:
        for start in paths.prefixes(column.path.rpartition("|")[0]):
            rest = column.path[len(start) + 1 :]
            asked.update(feature_atoms(paths.extend(home, rest)) for home in shared.get(start, ()))
    starts = {atoms[:end] for atoms in asked for end in range(len(atoms))}
    return {c: (*atoms, END_ATOM) if atoms in starts else atoms for c, atoms in plain.items()}


def _kind_of(values: list[Value]) -> Kind:
    """Choose how a column is read back. A number such as 007 survives only as a word form."""
    texts = list(map(spelling, values))
    return Kind(
        column_kind(values), None not in texts and any(map(is_altered, filter(None, texts)))
    )
