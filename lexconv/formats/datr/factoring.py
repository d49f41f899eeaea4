"""A theory whose classes build word forms from stems, read with the stems left in the forms."""

from dataclasses import replace
from typing import NamedTuple, cast

from lexconv.formats.datr.terms import Atoms, Descriptor, Equation, Pattern, Rule, Variable
from lexconv.formats.datr.theory import Definition, Shape, Theory
from lexconv.formats.datr.values import Kind, Stem


class Factored(NamedTuple):
    #: Each `"<stem>"` in it is a `Stem`, so a class's forms are the same whoever asks.
    theory: Theory
    #: The paths of the stems, and how their values are read.
    stems: dict[Atoms, Kind]


def factor(theory: Theory, shown: dict[Atoms, Kind]) -> Factored | None:
    """None unless the theory only inherits, and joins stems that it does not show into forms."""
    if not any(kind.is_form for kind in shown.values()):
        return None
    forms = {rule for shape in theory.shapes for rule in shape.links if not rule.parent}
    terms = {term for rule in forms for term in rule.terms if term}
    if not terms or not all(map(_is_stem, terms)):
        return None
    stems = {cast(Atoms, cast(Descriptor, term).path) for term in terms}
    lefts = {rule.path for rule in forms}
    kinds = {kind for path, kind in shown.items() if _starts_in(path, lefts)}
    if kinds not in ({Kind(is_form=True)}, {Kind("string", is_form=True)}):
        return None
    # Then a stem is the same whatever is appended to its path, and is made of no other stem.
    defined = {left for shape in theory.shapes for left in shape.slots}
    if (
        any(Variable in map(type, left) or _starts_in(left[:-1], stems) for left in defined)
        or any(_starts_in(path, stems) for path in shown)
        or any(_starts_in(stem, lefts) for stem in stems)
    ):
        return None
    ordered = sorted(stems, key=lambda stem: (len("".join(stem)), stem))
    return Factored(_with_stem_atoms(theory, forms), dict.fromkeys(ordered, kinds.pop()))


def _is_stem(term: Variable | Descriptor) -> bool:
    if not isinstance(term, Descriptor) or not term.quoted or term.node or not term.path:
        return False
    return all(isinstance(atom, str) for atom in term.path)


def _starts_in(path: Pattern, starts: set[Pattern] | set[Atoms]) -> bool:
    return any(path[:end] in starts for end in range(len(path) + 1))


def _with_stem_atoms(theory: Theory, forms: set[Rule]) -> Theory:
    plain = {rule: Rule(rule.path, (None,), rule.sign) for rule in forms}
    shapes = {
        shape: Shape(tuple(plain.get(slot.rule, slot.rule) for slot in shape.slots.values()))
        for shape in theory.shapes
        if not forms.isdisjoint(shape.links)
    }
    nodes = dict(theory.nodes)
    for node, (shape, old_runs) in theory.nodes.items():
        if shape in shapes:
            runs: list[Atoms] = []
            for rule, first, _ in shape.slots.values():
                own = old_runs[first : first + rule.terms.count(None)]
                runs += [_atoms(Equation(rule, own))] if rule in forms else own
            nodes[node] = Definition(shapes[shape], tuple(runs))
    firsts = {shapes.get(shape, shape): node for shape, node in theory.shapes.items()}
    return replace(theory, nodes=nodes, shapes=firsts)


def _atoms(form: Equation) -> Atoms:
    return tuple(
        Stem.of(cast(Atoms, term.path)) if isinstance(term, Descriptor) else str(term)
        for term in form.terms()
    )
