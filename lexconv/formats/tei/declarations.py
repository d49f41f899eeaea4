"""Read the feature system declaration: what each type requires, allows and has by default."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from lexconv.errors import LexconvError, suggestion
from lexconv.formats.tei import vocabulary
from lexconv.formats.tei.descriptions import Description, Descriptions
from lexconv.formats.tei.document import Document
from lexconv.formats.tei.structures import feature_name, truth
from lexconv.formats.tei.subsumption import TypeOrder, is_open
from lexconv.formats.tei.vocabulary import plain_name
from lexconv.formats.tei.xml_tree import Fault, children, id_of, line_of, required, tag_of
from lexconv.model import TYPE, Group, Pairs, Path, paths
from lexconv.model.inheritance import PathClash, unify_pairs
from lexconv.model.notation import display
from lexconv.model.order import Cycle, parents_first
from lexconv.model.values import atom

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

#: The most types on one line of descent.
MAX_INHERITANCE = 1000
_MOST_SUGGESTIONS = 20

_T = TypeVar("_T")


class Rule(NamedTuple):
    """Says that `then` holds of a structure that `condition` subsumes."""

    condition: Pairs
    then: Pairs
    element: Element


class Range(NamedTuple):
    """Holds the values that a `vRange` allows for a feature."""

    feature: str
    pairs: Pairs
    line: int


@dataclass
class Declaration:
    """Holds one `fsDecl`. Once types are linked, all but `own` include what is inherited."""

    name: str
    spelt: str
    element: Element
    bases: list[str]
    own: Pairs = field(default_factory=dict)
    #: The features that have an `fDecl`.
    features: set[str] = field(default_factory=set)
    #: What every structure of the type has.
    required: Description = field(default_factory=lambda: Description({}, True))
    #: The paths of `required` that leave a choice.
    open_paths: frozenset[Path] = frozenset()
    #: The ranges of optional features, and of those required ones that leave a choice.
    optional_ranges: list[Range] = field(default_factory=list)
    required_ranges: list[Range] = field(default_factory=list)
    defaults: dict[str, list[Rule]] = field(default_factory=dict)
    constraints: list[Rule] = field(default_factory=list)


class FeatureSystem:
    """Holds a document's declared `types`, parents first, and names the `external` ones."""

    def __init__(self, document: Document, descriptions: Descriptions) -> None:
        self._document = document
        self._descriptions = descriptions
        self.types: dict[str, Declaration] = {}
        self.external: set[str] = set()
        #: Each type, with all the types above it.
        self.lineage: dict[str, set[str]] = {}
        self.order = TypeOrder(self.lineage, document.has_type_feature)
        for element in document.declarations:
            try:
                self._declare(element)
            except Fault as fault:
                document.fault(fault)
        self._separate_external_bases()
        self._link()

    def _declare(self, element: Element) -> None:
        spelt = required(element, "type")
        name = plain_name(spelt)
        if name in self.types:
            line = line_of(self.types[name].element)
            raise Fault(element, f"type {name} is already declared on line {line}")
        bases = element.get("baseTypes", "").split()
        if tag_of(element) == "fsdLink":
            bases = self._linked_type(element)
        if element.get("rend") == vocabulary.EXTERNAL or (
            tag_of(element) == "fsdLink" and not bases
        ):
            self.external.add(name)
            return
        bases = list(dict.fromkeys(map(plain_name, bases)))
        declaration = self.types[name] = Declaration(name, spelt, element, bases)
        values = []
        for feature in children(element, "fDecl"):
            try:
                values += self._feature(declaration, feature)
            except Fault as fault:
                self._document.fault(fault)
        for constraints in children(element, "fsConstraints"):
            for constraint in constraints:
                rule = self._rule(constraint)
                if tag_of(constraint) == "bicond":
                    declaration.constraints += [rule, Rule(rule.then, rule.condition, constraint)]
                elif rule.condition or tag_of(constraint[2]) != "fs":
                    declaration.constraints.append(rule)
                else:
                    values.append((TYPE, constraint[2]))
        declaration.own = self._descriptions.values(values, element)

    def _linked_type(self, link: Element) -> list[str]:
        target = required(link, "target")
        if not target.startswith("#"):
            message = f"{target} is not opened, so what it declares is not applied"
            self._document.report(link, message, "warning")
            return []
        for element in self._document.declarations:
            if id_of(element) == target[1:]:
                return [required(element, "type")]
        raise Fault(link, f"dangling pointer: target {target} is no <fsDecl>")

    def _feature(self, declaration: Declaration, element: Element) -> list[tuple[str, Element]]:
        """Note an `fDecl`'s range and defaults, and return the value that it requires."""
        if element.get("name") == vocabulary.NO_FEATURE:
            return []
        name = feature_name(element)
        declaration.features.add(name)
        optional = not element.get("optional") or truth(element, "optional")
        values = []
        for holder in children(element, "vRange"):
            if len(holder) != 1:
                raise Fault(holder, f"<vRange> holds {len(holder)} values, not one; use <vAlt>")
            values.append((name, holder[0]))
        if optional or (values and tag_of(values[0][1]) != "symbol"):
            pairs = self._descriptions.values(values, element)
            limits = pairs != {name: vocabulary.ANY_VALUE}
            if limits if optional else any(map(is_open, pairs.values())):
                ranges = declaration.optional_ranges if optional else declaration.required_ranges
                ranges.append(Range(name, pairs, line_of(element)))
        for holder in children(element, "vDefault"):
            if len(holder) > 1 and not children(holder, "if"):
                raise Fault(
                    holder, "<vDefault> has several values; put them in a <vColl> or <vAlt>"
                )
            declaration.defaults[name] = [self._default(name, child) for child in holder]
        return [] if optional else values

    def _default(self, name: str, element: Element) -> Rule:
        if tag_of(element) == "if":
            return self._rule(element, name)
        return Rule({}, self._descriptions.values([(name, element)], element), element)

    def _rule(self, element: Element, feature: str | None = None) -> Rule:
        if len(element) != 3 or tag_of(element[1]) not in ("then", "iff"):
            raise Fault(
                element, f"<{tag_of(element)}> needs two parts with <then/> or <iff/> between"
            )
        if feature is None:
            then = self._descriptions.condition(element[2])
        else:
            then = self._descriptions.values([(feature, element[2])], element)
        return Rule(self._descriptions.condition(element[0]), then, element)

    def _separate_external_bases(self) -> None:
        """A base type that is defined elsewhere is the declared type of all below it."""
        undeclared = 0
        for declaration in self.types.values():
            outside = [atom(base) for base in declaration.bases if base not in self.types]
            declaration.bases = [base for base in declaration.bases if base in self.types]
            if outside:
                type_ = outside[0] if len(outside) == 1 else Group("and", tuple(outside))
                declaration.own = {TYPE: type_} | declaration.own
            for _, base in outside:
                if base not in self.external:
                    undeclared += 1
                    hint = suggestion(base, self.types) if undeclared <= _MOST_SUGGESTIONS else ""
                    message = f"undeclared base type {base} of {declaration.name}{hint}"
                    self._document.report(declaration.element, message)

    def _link(self) -> None:
        depths: dict[str, int] = {}
        for name in self._parents_first():
            declaration = self.types[name] = self.types.pop(name)
            depths[name] = 1 + max((depths[base] for base in declaration.bases), default=0)
            if depths[name] > MAX_INHERITANCE:
                message = f"base types go deeper than the limit of {MAX_INHERITANCE:,}"
                self._document.report(declaration.element, message)
                return
            self.lineage[name] = {name}.union(*(self.lineage[b] for b in declaration.bases))
        for name in depths:
            self._inherit(self.types[name])

    def _parents_first(self) -> list[str]:
        """Order the types, parents first. Each cycle is reported and cut."""
        bases = {name: declaration.bases for name, declaration in self.types.items()}
        for _ in range(_MOST_SUGGESTIONS):
            try:
                return parents_first(bases)
            except Cycle as error:
                cycle = error.cycle
                message = f"circular base types: {' -> '.join(cycle)}"
                self._document.report(self.types[cycle[0]].element, message)
                bases[cycle[0]].remove(cycle[1])
        self.types.clear()
        return []

    def _inherit(self, declaration: Declaration) -> None:
        bases = [self.types[name] for name in declaration.bases]
        description = Description.of(declaration.own)
        for base in bases:
            try:
                description = self.unify(base.required, description)
            except LexconvError as error:
                message = f"type {declaration.name} contradicts its base type {base.name}: {error}"
                self._document.report(declaration.element, message)
            declaration.features |= base.features
            declaration.defaults = base.defaults | declaration.defaults
            declaration.constraints = _joined(base.constraints, declaration.constraints)
            declaration.optional_ranges = _joined(base.optional_ranges, declaration.optional_ranges)
            declaration.required_ranges = _joined(base.required_ranges, declaration.required_ranges)
        declaration.required = description
        if declaration.required_ranges:
            declaration.open_paths = frozenset(
                p for p, v in description.pairs.items() if is_open(v)
            )

    def unify(self, general: Description, specific: Description) -> Description:
        """Unify two descriptions, or raise LexconvError where they contradict each other."""
        plain = general.simple and specific.simple
        try:
            pairs = unify_pairs([general.pairs, specific.pairs], self.order.combine, plain=plain)
        except PathClash as clash:
            found, given = display(clash.later), display(clash.earlier)
            raise LexconvError(f"{paths.label(clash.path)} is {found}, not {given}") from None
        return Description(pairs, True) if plain else Description.of(pairs)


def _joined(inherited: list[_T], own: list[_T]) -> list[_T]:
    return list({id(item): item for item in (*inherited, *own)}.values()) if inherited else own
