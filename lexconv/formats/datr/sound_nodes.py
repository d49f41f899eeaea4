"""Writes a language's sound rules as hidden nodes, and one more node that applies them in order."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from lexconv.formats.common.names import Namespace
from lexconv.formats.common.sound_notation import classes_of, rule_lines
from lexconv.formats.datr.sound_contexts import OTHER, SoundSet
from lexconv.formats.datr.sound_equations import Clause, Item, Pass, RuleEquations, only
from lexconv.formats.datr.sound_variables import SoundVariables, spell_sound
from lexconv.formats.datr.speller import Speller, names_boundary
from lexconv.formats.datr.spelling import directive, sentence
from lexconv.model import Path, Value
from lexconv.model.references import forms_in, referenced_paths
from lexconv.model.sound_rules import BOUNDARY, EDGE, Phonology, SoundRule

#: Starts the comment lines that give a node's rule in the linguist's notation.
RULE_MARK = "|"

_EDGE = spell_sound(EDGE)
_ANY, _PLUS, _END = only(OTHER, BOUNDARY, EDGE)
_MARGINS = _ANY | _PLUS | _END
#: The passes that look after boundaries, by their names, each with its comment.
_BOUNDARY_PASSES = {
    "MORPHS": (
        "An empty morph has no boundary of its own.",
        Pass(
            [
                Clause((_END, _PLUS), asks=(0,)),
                Clause((_ANY, _PLUS, _PLUS), asks=(0, 1)),
                Clause((_ANY, _PLUS, _END), asks=None),
            ],
            _MARGINS,
            has_memory=True,
            sees_end=True,
        ),
    ),
    "ONE_BOUNDARY": ("Where a morph has gone.", Pass([Clause((_PLUS, _PLUS), (), (0,))], _MARGINS)),
    "NO_BOUNDARIES": ("No later rule needs them.", Pass([Clause((_PLUS,))], _MARGINS)),
}


def phonologies_in(values: Iterable[Value]) -> list[Phonology]:
    found = {form.phonology for value in values for form in forms_in(value) if form.phonology}
    return sorted(found, key=repr)


def morph_paths(pairs: Collection[tuple[Path, Value]]) -> set[Path]:
    """Find the paths whose text goes through sound rules, at any remove."""
    forms = (form for _, value in pairs for form in forms_in(value) if form.phonology)
    found = new = referenced_paths(forms)
    while new := referenced_paths(value for path, value in pairs if path in new) - found:
        found = found | new
    return found


class SoundNodes:
    """Holds the text of the nodes for some phonologies, and of their variables."""

    def __init__(self, phonologies: Sequence[Phonology], names: Namespace) -> None:
        self._names = names
        self._classes = classes_of(r for phonology in phonologies for r in phonology.rewrites())
        self._variables = SoundVariables(self._classes)
        #: The sentences by their nodes, all of which are to be hidden.
        self.sentences: dict[str, str] = {}
        self._shared: dict[str, str] = {}
        self.spellers = tuple(self._speller(each) for each in phonologies if each.rules)

    def variable_names(self) -> list[str]:
        return [name for name, _ in self._variables.declarations()]

    def blocks(self) -> Iterator[str]:
        if declarations := list(self._variables.declarations()):
            yield "".join(directive(f"vars {v}{':' * bool(r)}", r) for v, r in declarations)
        yield from self.sentences.values()

    def _speller(self, phonology: Phonology) -> Speller:
        node = self._names.claim("SPELL")
        self.sentences[node] = ""
        passes = list(self._passes(phonology))
        word = ""
        for name, each in passes:
            if not word and each.sees_end:
                word = f'"{self._copier(False)}:<>"'
            path = [*[_EDGE] * each.has_memory, *filter(None, [word]), *[_EDGE] * each.sees_end]
            # Only the innermost call takes the word from the path.
            word = f'"{name}:<{" ".join(path)}{" ." * bool(word)}>"'
        wrapped = re.sub(r'(.{70,}?<)(?=\S*\s?"\w)', "\\1\n        ", word)
        about = "Applies the sound rules to the sounds in its path, the innermost rule first."
        self._define(
            node, [f"<> == {wrapped}"], [about, *[f"{RULE_MARK} segments"] * phonology.has_segments]
        )
        self.sentences |= {name: self.sentences.pop(name) for name in self._shared.values()}
        return Speller(node, phonology, any(map(names_boundary, phonology.rules)))

    def _passes(self, phonology: Phonology) -> Iterator[tuple[str, Pass]]:
        """Define the nodes that a word goes through, and yield them in that order."""
        naming = [n for n, rule in enumerate(phonology.rules) if names_boundary(rule)]
        last = max(naming, default=-1)
        if naming:
            yield self._boundary_pass("MORPHS")
        for number, rule in enumerate(phonology.rules):
            if 0 < number <= last and any(rewrite.target[1:] for rewrite in rule.rewrites):
                yield self._boundary_pass("ONE_BOUNDARY")
            yield from self._rule_passes(rule, phonology.has_segments, number <= last)
            if number == last:
                yield self._boundary_pass("NO_BOUNDARIES")

    def _rule_passes(
        self, rule: SoundRule, has_segments: bool, has_boundaries: bool
    ) -> Iterator[tuple[str, Pass]]:
        equations = RuleEquations(
            rule, has_segments, has_boundaries, lambda s: self._variables.word_for(s) or "context"
        )
        name = "_".join(re.findall(r"[^\W_]+", rule.name)).upper() or "RULE"
        node, rewriting = self._claim(name), equations.rewriting()
        comment = [f"{RULE_MARK} {line}" for line in rule_lines(rule, self._classes)]
        self._define_pass(node, rewriting, comment)
        if ahead := equations.lookahead:
            marker, seeker = self._claim(f"{node}_MARKS"), self._claim(f"{node}_AHEAD")
            [sound] = self._left([equations.marked], ahead.atoms)
            marking = [f"<> == {self._copier(False)}", f"<{sound}> == {sound} {seeker}:<> <>"]
            self._define(
                marker, marking, [f"Marks the places where a right context of {node} follows."]
            )
            lines = [self._equation(clause, ahead.atoms) for clause in ahead.clauses]
            self._define(seeker, lines, ["Gives the mark for the rest of a word."])
            yield marker, ahead
        yield node, rewriting

    def _claim(self, name: str) -> str:
        """Number the rules of one name, as in RULE and RULE_2."""
        number = sum(bool(re.fullmatch(rf"{re.escape(name)}(_\d+)?", n)) for n in self.sentences)
        return self._names.claim(f"{name}_{number + 1}" if number else name)

    def _boundary_pass(self, name: str) -> tuple[str, Pass]:
        about, each = _BOUNDARY_PASSES[name]
        if name not in self._shared:
            self._shared[name] = self._names.claim(name)
            self._define_pass(self._shared[name], each, [about])
        return self._shared[name], each

    def _copier(self, has_memory: bool) -> str:
        """Give the node from which a rule inherits that it leaves the other sounds alone."""
        name = "COPY_AND_REMEMBER" if has_memory else "COPY"
        if name not in self._shared:
            self._shared[name] = self._names.claim(name)
            last = self._variables.variable(_ANY, _ANY)
            sound = self._variables.variable(_ANY, _ANY | _END, name="sound")
            about = f"Copies a sound, and hands the rest back to the rule. {_EDGE} is the edge."
            copying = f'<{sound}> == {sound} "<>"'
            if has_memory:
                about = "Copies a sound. The path starts with the last one before it that matters."
                copying = f'<{last} {sound}> == {sound} "<{sound}>"'
            self._define(self._shared[name], ["<> ==", copying], [about])
        return self._shared[name]

    def _define_pass(self, node: str, each: Pass, comment: list[str]) -> None:
        self.sentences[node] = ""
        lines = [self._equation(clause, each.atoms) for clause in each.clauses]
        self._define(node, [f"<> == {self._copier(each.has_memory)}", *lines], comment)

    def _define(self, node: str, equations: list[str], comment: list[str]) -> None:
        self.sentences[node] = sentence(node, "".join(f"    {e}\n" for e in equations), comment)

    def _equation(self, clause: Clause, atoms: SoundSet) -> str:
        left = self._left(clause.left, atoms)

        def spelt(items: Sequence[Item]) -> list[str]:
            return [left[item] if isinstance(item, int) else spell_sound(item) for item in items]

        asked = [] if clause.asks is None else [f"<{' '.join(spelt(clause.asks))}>"]
        return " ".join([f"<{' '.join(left)}>", "==", *spelt(clause.gives), *asked])

    def _left(self, sets: Sequence[SoundSet], atoms: SoundSet) -> list[str]:
        left: list[str] = []
        for sounds in sets:
            is_one = len(sounds) == 1 and OTHER not in sounds
            left.append(
                spell_sound(min(sounds))
                if is_one
                else self._variables.variable(sounds, atoms, left)
            )
        return left
