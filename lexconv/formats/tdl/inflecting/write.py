"""Writes the types, rules, entries and irregular forms, laid out as in a Grammar Matrix grammar."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from lexconv.errors import Problem
from lexconv.formats.common.comments import class_comments
from lexconv.formats.tdl.inflecting.derivations import Derivations, Exponent
from lexconv.formats.tdl.inflecting.rules import Bundle, Rule, RuleSystem
from lexconv.formats.tdl.syntax.affix_patterns import irregs_text
from lexconv.formats.tdl.syntax.spelling import (
    OWN_NAMES,
    OWN_TYPES,
    OwnNames,
    comment,
    quoted,
    with_brackets_escaped,
)
from lexconv.formats.tdl.writing.definitions import lowest_classes
from lexconv.model import Hierarchy, Path, Value
from lexconv.model.inheritance import expand
from lexconv.model.notation import to_text
from lexconv.model.order import lineages
from lexconv.model.values import spelling, string
from lexconv.morphology.cells import Grid
from lexconv.morphology.columns import form_columns

#: By a path in TDL, the value there.
Constraints = dict[str, str]

#: ACE takes 254 features on a node.
_FEATURES_A_NODE = 200
#: A column with more values than this holds strings.
_MOST_VALUE_TYPES = 30
_BASICS = """\
;;; Basic types

string := *top*.
list := *top*.
null := list.
cons := list &
  [ FIRST *top*,
    REST list ].
diff-list := *top* &
  [ LIST list,
    LAST list ].
bool := *top*.
+ := bool.
- := bool.

; HEAD has the lexeme's own features, CELL those of its form, and INFLECTION selects its rules.
word-or-lexrule := *top* &
  [ STEM list,
    HEAD head,
    CELL cell,
    INFLECTION inflection,
    CONT mrs ].

; There are no semantics yet, but ACE reads them off each parse.
mrs := *top* &
  [ HOOK hook,
    RELS diff-list,
    HCONS diff-list ].
hook := *top* &
  [ LTOP h,
    INDEX semarg ].
semarg := *top* &
  [ INSTLOC string ].
h := semarg.
predsort := *top*.

lex-item := word-or-lexrule.

lex-rule := word-or-lexrule &
  [ HEAD #head,
    CELL #cell,
    INFLECTION #inflection,
    DTR #dtr & word-or-lexrule &
      [ HEAD #head,
        CELL #cell,
        INFLECTION #inflection ],
    ARGS < #dtr > ].

infl-lex-rule := lex-rule.

const-lex-rule := lex-rule &
  [ STEM #stem,
    DTR.STEM #stem ].
"""
_FIXED_TYPES = ["*top*", "head", "cell", "inflection", "exponent", "root"]
_FIXED_TYPES += re.findall(r"(?m)^(\S+) :=", _BASICS)
_FIXED_FEATURES = re.findall(r"\b[A-Z]{3,}\b", _BASICS)


class Inflecting(NamedTuple):
    files: dict[str, str]
    #: The most rules that a word passes through.
    depth: int
    note: Problem


def inflecting_grammar(hierarchy: Hierarchy) -> Inflecting:
    """Give the files that depend on the lexicon."""
    lexicon = expand(hierarchy)
    cells = Grid(hierarchy.cells or form_columns(lexicon)).cells
    derivations = Derivations(hierarchy, lexicon, cells)
    system = RuleSystem(derivations, [entry.parents[0] for entry in hierarchy.entries])
    writer = _Writer(hierarchy)
    writer.add_columns(lexicon, [path for path in lexicon.paths() if path not in cells])
    writer.add_rules(system)
    writer.add_lexicon([lexeme.stem for lexeme in derivations.lexemes])
    count = sum(len(w.forms) for lexeme in derivations.lexemes for w in lexeme.words.values())
    rules = sum(len(bundle.rules) for bundle in system.bundles)
    lines = len(writer.irregular)
    message = (
        f"the grammar parses {count:,} forms, by {rules:,} rule{'s' * (rules != 1)} and "
        f"{lines:,} line{'s' * (lines != 1)} of irregs.tab"
    )
    if left_out := derivations.left_out:
        message += f"; it lacks {len(left_out):,} that are no single words, such as {left_out[0]}"
    note = Problem(message, severity="warning" if left_out else "note")
    return Inflecting(writer.files(system), len(derivations.positions), note)


class _Writer:
    """Gathers the definitions of each file. Entries have first claim to a name."""

    def __init__(self, hierarchy: Hierarchy) -> None:
        self._hierarchy = hierarchy
        entries = OwnNames(OWN_NAMES, _FIXED_TYPES)
        self._entry_names = [entries.claim(entry.name) for entry in hierarchy.entries]
        self._names = OwnNames(OWN_TYPES, (*_FIXED_TYPES, *self._entry_names))
        self._features = OwnNames(OWN_NAMES, _FIXED_FEATURES)
        #: What each entry has, by itself or by its types.
        self._constraints: list[Constraints] = [{} for _ in hierarchy.entries]
        self._values: dict[tuple[str, object], str] = {}
        self._declarations = ["exponent := *top*.\n"]
        self._rule_types: list[str] = []
        self._lexical_types: list[str] = []
        self._entries: list[str] = []
        self._irules: list[str] = []
        self._lrules: list[str] = []
        self._last_position = "lex-item"
        self.irregular: list[tuple[str, str, str]] = []

    def files(self, system: RuleSystem) -> dict[str, str]:
        sets = system.finder.sets.values()
        declared = "".join(
            f"%(letter-set (!{name} {''.join(sorted(own))}))\n" for name, own in sets
        )
        types = [_BASICS, ";;; Features and values\n", "".join(self._declarations)]
        types += [";;; Lexical types\n", *self._lexical_types]
        types += [";;; Lexical rules\n", *self._rule_types]
        texts = {
            "types.tdl": types,
            "lexicon.tdl": self._entries,
            "irules.tdl": filter(None, [declared, *self._irules]),
            "lrules.tdl": self._lrules,
            "roots.tdl": [f"root := {self._last_position if system.bundles else 'lex-rule'}.\n"],
        }
        heading = ";;; -*- Mode: TDL; Coding: utf-8 -*-\n"
        files = {name: "\n".join([heading, *parts]) for name, parts in texts.items()}
        return files | {"irregs.tab": irregs_text(self.irregular)}

    def add_columns(self, lexicon: Hierarchy, columns: list[Path]) -> None:
        """Put what is no word form under HEAD."""
        ranges = {}
        features = [self._features.claim(_plain(column).upper()) for column in columns]
        for column, feature, path in zip(columns, features, _paths("HEAD", features), strict=True):
            values = [entry.features.get(column) for entry in lexicon.entries]
            distinct = set(filter(None, values))
            are_types = len(distinct) <= min(_MOST_VALUE_TYPES, len(values) // 2)
            are_types &= all(isinstance(value, str) and value.isalnum() for value in distinct)
            ranges[path] = self._new_type(feature, "*top*") if are_types else "string"
            for own, value in zip(self._constraints, values, strict=True):
                if value and are_types:
                    own[path] = self._value(ranges[path], value, str(value))
                elif value:
                    own[path] = _string(value)
        self._declare("head", ranges)

    def add_rules(self, system: RuleSystem) -> None:
        features = self._add_cell_features(system)
        has_slots = len({bundle.position for bundle in system.bundles}) > 1
        names, bearers = {}, Counter[str]()
        for bundle in system.bundles:
            certain = [feature for own in bundle.features if len(own) == 1 for feature in own]
            name = "-".join(filter(None, [bundle.position.name * has_slots, *certain]))
            bearers[name := _plain(name) or bundle.position.name] += 1
            names[bundle] = f"{name}_{bearers[name]}" if bearers[name] > 1 else name
        selectors, gaps = self._add_selection(names)
        position, supertype = None, ""
        for bundle, name in names.items():
            if bundle.position != position:
                position, below = bundle.position, self._last_position
                supertype = self._last_position = self._names.claim(
                    f"{position.name}-lex-rule-super"
                )
                self._rule_types.append(_definition(supertype, "lex-rule", {"DTR": below}))
            added = features[bundle] | ({gaps[bundle]: "-"} if bundle in gaps else {})
            above = supertype
            if bundle in selectors:
                above = self._names.claim(f"{name}-lex-rule")
                self._rule_types.append(_definition(above, supertype, added))
            for rule in bundle.rules:
                if bundle in selectors:
                    own = {selectors[bundle]: self._exponent(bundle, rule)}
                    self._add_rule(rule, f"{name}_{_label(rule.exponent)}", above, own)
                else:
                    self._add_rule(rule, name, above, added)

    def _add_cell_features(self, system: RuleSystem) -> dict[Bundle, Constraints]:
        """Declare each dimension, and give the features that each bundle's rules add."""
        dimensions = system.paradigm.dimensions
        found: dict[Bundle, Constraints] = {bundle: {} for bundle in system.bundles}
        cell_paths = _paths("CELL", [self._features.claim(name.upper()) for name in dimensions])
        ranges = {}
        for place, (name, features) in enumerate(dimensions.items()):
            types = self._add_dimension(name, features, [b.features[place] for b in found])
            ranges[cell_paths[place]] = types[frozenset(features)]
            for bundle, constraints in found.items():
                if len(bundle.features[place]) < len(features):
                    constraints[cell_paths[place]] = types[bundle.features[place]]
        self._declare("cell", ranges)
        return found

    def _add_dimension(
        self, name: str, features: list[str | None], used: list[frozenset[str | None]]
    ) -> dict[frozenset[str | None], str]:
        """Give a type to each feature, and to each set of them that a rule allows."""
        types = {frozenset(features): self._new_type(name, "*top*")}
        sets = dict.fromkeys([*used, *(frozenset([feature]) for feature in features)])
        for own in sorted((each for each in sets if each not in types), key=lambda s: -len(s)):
            is_most = len(own) > max(2, len(features) / 2)
            words = "+".join(f or f"no-{name}" for f in features if (f in own) != is_most)
            above = [other for other in types if own < other]
            lowest = (types[each] for each in above if not any(other < each for other in above))
            types[own] = self._new_type(_plain("non-" * is_most + words), " & ".join(lowest))
        return types

    def _add_selection(
        self, names: Mapping[Bundle, str]
    ) -> tuple[dict[Bundle, str], dict[Bundle, str]]:
        """Give the paths at which a lexeme selects a bundle's rule, and says that it lacks it."""
        selecting = [bundle for bundle in names if bundle.rules[1:]]
        lacking = [bundle for bundle in names if bundle.gaps]
        features = [*(names[b] for b in selecting), *(f"no-{names[b]}" for b in lacking)]
        found = _paths("INFLECTION", [self._features.claim(name.upper()) for name in features])
        selectors = dict(zip(selecting, found, strict=False))
        gaps = dict(zip(lacking, found[len(selecting) :], strict=True))
        ranges = dict.fromkeys(selectors.values(), "exponent") | dict.fromkeys(
            gaps.values(), "bool"
        )
        self._declare("inflection", ranges)
        for bundle, path in selectors.items():
            values = {rule: self._exponent(bundle, rule) for rule in bundle.rules}
            for number, rule in bundle.selected.items():
                self._constraints[number][path] = values[rule]
        for bundle, path in gaps.items():
            for number in bundle.gaps:
                self._constraints[number][path] = "+"
        return selectors, gaps

    def _exponent(self, bundle: Bundle, rule: Rule) -> str:
        label = _label(rule.exponent)
        alike = [other for other in bundle.rules if _label(other.exponent) == label]
        return self._value("exponent", (label, alike.index(rule)), f"by-{label}")

    def _add_rule(self, rule: Rule, name: str, supertype: str, constraints: Constraints) -> None:
        type_ = self._names.claim(f"{name}-lex-rule")
        kind = "infl-lex-rule" if rule.affix.patterns else "const-lex-rule"
        self._rule_types.append(_definition(type_, f"{supertype} & {kind}", constraints))
        if not rule.affix.patterns:
            self._lrules.append(f"{self._names.claim(f'{name}-lex')} := {type_}.\n")
            return
        instance = self._names.claim(f"{name}-{'prefix' if rule.affix.is_prefix else 'suffix'}")
        self._irules.append(f"{instance} :=\n{rule.affix}\n{type_}.\n")
        self.irregular += [(form, instance, stem) for form, stem in rule.irregular_forms()]

    def add_lexicon(self, stems: list[str]) -> None:
        """A class states what all below it share. A subtype states what some of its own add."""
        hierarchy = self._hierarchy
        members, comments = hierarchy.members(), class_comments(hierarchy, docstrings=False)
        lineage = lineages({node.name: node.parents for node in hierarchy.classes})
        names: dict[str, str] = {}
        shared: dict[str, Constraints] = {}
        definitions: dict[int, str] = {}
        for node in (node for node in hierarchy.classes if members[node.name]):
            name = names[node.name] = self._names.claim(f"{node.name.lower()}-lex")
            own = shared[node.name] = _common(self._constraints[n] for n in members[node.name])
            parents = lowest_classes(node.parents, lineage)
            supertypes = " & ".join(names[parent] for parent in parents) or "lex-item"
            stated = _without(own, *(shared[parent] for parent in parents))
            about = "".join(f"{comment(line)}\n" for line in comments[node.name][-1:])
            self._lexical_types.append(about + _definition(name, supertypes, stated))
            direct = [n for n in members[node.name] if hierarchy.entries[n].parents[0] == node.name]
            for number, type_, rest in self._subtypes(name, own, direct):
                words = stems[number].split() or [self._entry_names[number]]
                stem = {"STEM": f"< {', '.join(map(_string, words))} >"}
                definitions[number] = _definition(self._entry_names[number], type_, stem | rest)
        self._entries = [definitions[number] for number in sorted(definitions)]

    def _subtypes(
        self, name: str, shared: Constraints, members: list[int]
    ) -> Iterator[tuple[int, str, Constraints]]:
        """Yield each member's type and what it must state itself, as it does its gaps."""
        groups: dict[tuple[tuple[str, str], ...], list[int]] = {}
        for number in members:
            rest = _without(self._constraints[number], shared).items()
            selection = tuple((p, v) for p, v in rest if p.startswith("INFL") and v != "+")
            groups.setdefault(selection, []).append(number)
        for selection, group in sorted(groups.items(), key=lambda item: -len(item[1])):
            type_, stated = name, {}
            if selection and group[1:]:
                model = self._hierarchy.entries[group[0]].name.lower()
                type_ = self._names.claim(f"{name.removesuffix('-lex')}_{model}-lex")
                stated = _without(_common(self._constraints[n] for n in group), shared)
                self._lexical_types.append(_definition(type_, name, stated))
            for number in group:
                yield number, type_, _without(self._constraints[number], shared, stated)

    def _new_type(self, name: str, supertype: str) -> str:
        spelt = self._names.claim(name.lower())
        self._declarations.append(f"{spelt} := {supertype}.\n")
        return spelt

    def _value(self, supertype: str, key: object, name: str) -> str:
        if (supertype, key) not in self._values:
            self._values[supertype, key] = self._new_type(_plain(name), supertype)
        return self._values[supertype, key]

    def _declare(self, name: str, ranges: Constraints) -> None:
        """Define the type that bears these paths' features."""
        nodes: dict[str, Constraints] = {}
        for path, type_ in ranges.items():
            *_, node, feature = path.split(".")
            nodes.setdefault(node, {})[feature] = type_
        own = nodes.pop(name.upper(), {})
        for node, features in nodes.items():
            own[node] = self._names.claim(node.lower())
            self._declarations.append(_definition(own[node], "*top*", features))
        self._declarations.append(_definition(name, "*top*", own))


def _paths(node: str, features: list[str]) -> list[str]:
    """Put features on a node, and those that it has no room for on further ones below it."""
    parts = (number // _FEATURES_A_NODE for number in range(len(features)))
    nodes = (f"{node}.*{node}-{part + 1}*" if part else node for part in parts)
    return [f"{path}.{feature}" for path, feature in zip(nodes, features, strict=True)]


def _definition(name: str, supertypes: str, constraints: Constraints) -> str:
    """Write a definition, with the paths that start alike in one pair of brackets."""
    groups: dict[str, list[tuple[str, str]]] = {}
    for path, value in constraints.items():
        first, _, rest = path.partition(".")
        groups.setdefault(first, []).append((rest, value))
    lines = []
    for first, pairs in groups.items():
        if pairs[1:]:
            inner = f",\n{' ' * (len(first) + 7)}".join(map(" ".join, pairs))
            lines.append(f"{first} [ {inner} ]")
        else:
            lines.append(f"{first}{'.' * bool(pairs[0][0])}{' '.join(pairs[0])}")
    body = ",\n    ".join(lines)
    return f"{name} := {supertypes} &\n  [ {body} ].\n" if body else f"{name} := {supertypes}.\n"


def _common(all_constraints: Iterable[Constraints]) -> Constraints:
    common, *others = all_constraints
    for other in others:
        common = {path: value for path, value in common.items() if other.get(path) == value}
    return common


def _without(constraints: Constraints, *inherited: Constraints) -> Constraints:
    for above in inherited:
        constraints = {path: value for path, value in constraints.items() if path not in above}
    return constraints


def _label(exponent: Exponent) -> str:
    affix = re.sub(r"[{}\[\] ]", "", exponent.affix)
    label = _plain("+".join(filter(None, [exponent.change, affix]))) or "zero"
    return label if exponent.is_regular else f"{label}-alt"


def _plain(text: str) -> str:
    """Make a name of a header or a morph."""
    return re.sub(r"[\s|.,;:/{}()]+", "-", text.lower()).strip("-")


def _string(value: Value) -> str:
    return with_brackets_escaped(quoted(string(spelling(value) or to_text(value, "string"))))
