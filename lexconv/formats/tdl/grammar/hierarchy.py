"""The type hierarchy: subsumption, greatest lower bounds (GLBs) and feature introduction.

A GLB that the grammar does not define is generated when it is first needed. The bit codes are
those of Aït-Kaci, Boyer, Lincoln and Nasr's lattice encoding (1989).
"""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal

from lexconv.errors import LexconvError, Problem
from lexconv.formats.tdl.grammar.inventory import Parts, place_of, top_level_features
from lexconv.formats.tdl.grammar.messages import Suggester, chain
from lexconv.formats.tdl.syntax.tree import Definition
from lexconv.model.glb import count_missing, missing_codes
from lexconv.model.order import Cycle, parents_first

#: ACE numbers types in 16 bits.
MAX_TYPES = 65_535
GENERATED_PREFIX = "glbtype"
#: Each cycle costs a pass over the hierarchy.
_MOST_CYCLES = 100
Kind = Literal["atom", "string", "regex"]


class Type:
    """A defined type, a generated GLB, a string or a regular expression.

    `code` has a bit for each type below it, so that the AND of two codes is the code of their GLB.
    A childless type with one parent is compatible only with its ancestors, and has no bit or code.
    That keeps codes short however many values and strings there are.
    """

    __slots__ = ("code", "glbs", "kind", "name", "parents", "parts", "problems")

    def __init__(
        self, name: str, parts: Parts, parents: tuple["Type", ...] = (), kind: Kind = "atom"
    ) -> None:
        self.name = name
        self.kind = kind
        #: Empty for the top type, generated types and strings.
        self.parts = parts
        self.parents = parents
        self.code = 0
        #: The GLBs with other types that have been worked out so far.
        self.glbs: dict[Type, Type] = {}
        #: Why the type cannot be used: its own faults, or those of a type that it needs.
        self.problems: tuple[Problem, ...] = ()

    def subsumes(self, other: "Type") -> bool:
        """Tell whether the other type is this one or is below it."""
        code = other.code or other.parents[0].code
        return self is other or self.code & code == code

    def compatible(self, other: "Type") -> bool:
        """Tell whether the two types have a common subtype, and so can unify."""
        return bool(self.code & other.code) or self.subsumes(other) or other.subsumes(self)

    def ancestors(self) -> list["Type"]:
        """List this type and each type above it."""
        found, seen = [self], {self}
        for type_ in found:
            for parent in type_.parents:
                if parent not in seen:
                    seen.add(parent)
                    found.append(parent)
        return found

    def lowest_parents(self) -> list["Type"]:
        """List the parents that are above no other parent."""
        parents = self.parents
        return [a for a in parents if not any(a is not b and a.subsumes(b) for b in parents)]

    def __str__(self) -> str:
        if self.kind != "atom":
            return f'"{self.name}"' if self.kind == "string" else f"^{self.name}$"
        if self.parents and not self.parts:
            return " & ".join(parent.name for parent in self.parents)
        return self.name


class TypeHierarchy:
    """The types of a grammar, ordered by subsumption.

    A type with a fault in its ancestry hangs from the top, and has `problems`.

    >>> from lexconv.formats.common.source import Source
    >>> from lexconv.formats.tdl.grammar import read_grammar
    >>> tdl = b"sg := *top*. third := *top*. he := sg & third. she := sg & third."
    >>> hierarchy = read_grammar(Source("types.tdl", tdl)).system.hierarchy
    >>> singular, third, she = map(hierarchy.find, ["sg", "third", "she"])
    >>> singular.subsumes(she), singular.subsumes(third)
    (True, False)
    >>> print(hierarchy.glb(singular, third), hierarchy.count_generated())
    sg & third 1
    """

    def __init__(self, definitions: dict[str, Parts], top_name: str) -> None:
        self.top = Type(top_name, [])
        self.named = {name: Type(name, parts) for name, parts in definitions.items()}
        self.problems: list[Problem] = []
        if redefined := self.named.get(top_name):
            message = f"{top_name} is the top type, and cannot be defined"
            self.problems.append(redefined.parts[0].problem(message))
        self.named[top_name] = self.top
        self._suggester = Suggester(self.named)
        for type_ in self.named.values():
            if type_ is not self.top:
                self._find_parents(type_)
        #: The defined types, parents first.
        self.descending = self._sort_topologically()
        self._coded = self._assign_codes()
        self._by_code = {type_.code: type_ for type_ in self._coded}
        self._generated: dict[str, Type] = {}
        self._literals: dict[tuple[Kind, str], Type] = {}
        self._closed = False
        string = self.named.get("string")
        self.string = string if string and string.code else self.top

    def find(self, name: str) -> Type | None:
        """Look up a type by name. Generated GLBs count too, since expanded entries name them."""
        type_ = self.named.get(name) or self.named.get(name.lower())
        if type_ is None and name.startswith(GENERATED_PREFIX):
            if not self._closed:
                self._closed = True
                codes = [each.code for each in reversed(self._coded)]
                missing = missing_codes(self._numbered_parents(), codes, MAX_TYPES)
                for code in sorted(missing - self._by_code.keys()):
                    self._by_code[code] = self._generate(code)
            return self._generated.get(name)
        return type_

    def hint(self, name: str, current: Type | None = None) -> str:
        """Suggest a near name, if possible of a type that is compatible with `current`."""
        fitting = (
            key for key, type_ in self.named.items() if current and current.compatible(type_)
        )
        return self._suggester.hint(name, current, fitting)

    def literal(self, text: str, kind: Kind = "string") -> Type:
        """Give the type of one string or regular expression, which is below `string`."""
        if (kind, text) not in self._literals:
            self._literals[kind, text] = Type(text, [], (self.string,), kind)
        return self._literals[kind, text]

    def glb(self, one: Type, other: Type) -> Type | None:
        """Give the greatest lower bound of two types, or None if they are not compatible."""
        if not one.code or not other.code:
            found = other if one.subsumes(other) else one if other.subsumes(one) else None
        elif code := one.code & other.code:
            found = self._by_code.get(code) or self._by_code.setdefault(code, self._generate(code))
        else:
            found = None
        if found:
            one.glbs[other] = found
        return found

    def highest_member(self, type_: Type) -> Type:
        """Give a defined type that is as high as any below a generated one."""
        return self._coded[(type_.code or self.string.code).bit_length() - 1]

    def count_generated(self) -> int:
        """Count the types that a compiler adds to give any two compatible types one GLB."""
        return count_missing(self._numbered_parents(), MAX_TYPES)

    def _numbered_parents(self) -> list[list[int]]:
        number = {type_: index for index, type_ in enumerate(reversed(self._coded))}
        return [[number[parent] for parent in type_.parents] for type_ in number]

    def _generate(self, code: int) -> Type:
        member = self._coded[code.bit_length() - 1]
        above = [type_ for type_ in member.ancestors() if type_.code & code == code]
        higher = {parent for type_ in above for parent in type_.parents}
        parents = sorted((type_ for type_ in above if type_ not in higher), key=lambda s: s.name)
        # A number that depends on the parents alone is the same in every run.
        number = zlib.crc32(" ".join(parent.name for parent in parents).encode())
        while (name := f"{GENERATED_PREFIX}{number}") in self._generated or name in self.named:
            number += 1
        type_ = self._generated[name] = Type(name, [], tuple(parents))
        type_.code = code
        return type_

    def _find_parents(self, type_: Type) -> None:
        parents: dict[Type, None] = {}
        for part in type_.parts:
            for name in part.supertypes:
                if parent := self.named.get(name.lower()):
                    parents[parent] = None
                else:
                    hint = self.hint(name)
                    hint = "" if hint.endswith(f" {type_.name}?") else hint
                    message = f"{part.name}: undefined supertype {name}{hint}"
                    self._reject([type_], part.problem(message, name))
        if not parents and not type_.problems:
            self._reject([type_], type_.parts[0].problem(f"{type_.name} has no supertype"))
        type_.parents = tuple(parents) or (self.top,)

    def _reject(self, types: Iterable[Type], problem: Problem) -> None:
        self.problems.append(problem)
        for type_ in types:
            type_.problems += (problem,)

    def _sort_topologically(self) -> list[Type]:
        while True:
            try:
                descending = parents_first({each: each.parents for each in self.named.values()})
                break
            except Cycle as error:
                cycle: Sequence[Type] = error.cycle
                names = chain([type_.name for type_ in cycle], " := ")
                message = f"{cycle[0].name} is its own supertype, a cycle: {names}"
                self._reject(cycle[1:], cycle[0].parts[0].problem(message))
                for type_ in cycle:
                    type_.parents = (self.top,)
                if len(self.problems) > _MOST_CYCLES:
                    raise LexconvError(*self.problems) from None
        for type_ in descending:
            for parent in type_.parents:
                type_.problems = type_.problems or parent.problems
        return descending

    def _assign_codes(self) -> list[Type]:
        """Return the types that get a code, in the order of their own bits: children first."""
        children = Counter(parent for type_ in self.descending for parent in type_.parents)
        coded = [
            type_
            for type_ in reversed(self.descending)
            if children[type_] or len(type_.parents) != 1 or type_.name == "string"
        ]
        if len(coded) > MAX_TYPES:
            message = f"the grammar has more types than the limit of {MAX_TYPES:,}"
            raise LexconvError(coded[0].parts[0].problem(message))
        for bit, type_ in enumerate(coded):
            type_.code |= 1 << bit
            for parent in type_.parents:
                parent.code |= type_.code
        return coded


class FeatureIntroduction:
    """For each feature, the most general type that bears it."""

    def __init__(self, hierarchy: TypeHierarchy) -> None:
        #: More than one type for a feature is a fault, but one that working grammars have.
        self.introducers: dict[str, list[Type]] = {}
        self._suggester = Suggester(self.introducers)
        #: For each feature, the union of its introducers' codes.
        self._bearers: dict[str, int] = {}
        self.warnings: list[Problem] = []
        for type_ in hierarchy.descending:
            for part in type_.parts:
                for feature in top_level_features(part):
                    self._note(feature, type_, part)

    def _note(self, feature: str, type_: Type, part: Definition) -> None:
        known = self.introducers.setdefault(feature, [])
        code, bearers = type_.code or type_.parents[0].code, self._bearers.get(feature, 0)
        if bearers & code == code or type_ in known[-1:]:
            return
        self._bearers[feature] = bearers | type_.code
        if known and not type_.problems and not known[0].problems:
            first = next(p for p in known[0].parts if feature in top_level_features(p))
            message = f"{feature} is introduced twice: by {part.name}, and by {first.name}"
            message += f" at {place_of(first)}; declare it on a supertype of both"
            self.warnings.append(part.problem(message, feature, "warning"))
        known.append(type_)

    def hint(self, feature: str, current: Type) -> str:
        """Suggest a near feature, if possible one that a node of the current type can bear."""
        known = self.introducers.items()
        fitting = (name for name, types in known if any(map(current.compatible, types)))
        return self._suggester.hint(feature, current, fitting)

    def bearer(self, feature: str, current: Type) -> Type | None:
        """Give the type that a node must have to bear the feature, or None if it is unknown."""
        known = self.introducers.get(feature)
        if not known or len(known) == 1:
            return known[0] if known else None
        above = (type_ for type_ in known if type_.subsumes(current))
        compatible = (type_ for type_ in known if type_.compatible(current))
        return next(above, None) or next(compatible, known[0])
