"""Edits a TDL file's text in place."""

from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from itertools import takewhile

from lexconv.errors import LexconvError, Problem, raise_errors
from lexconv.formats.common.edit import Edit
from lexconv.formats.common.editor import Editor, Follower, comment_above
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.common.updating import removal
from lexconv.formats.tdl.editing.edited_texts import EditedTexts
from lexconv.formats.tdl.editing.insertions import Insertions
from lexconv.formats.tdl.editing.namesakes import Namesakes, references, renamed_value
from lexconv.formats.tdl.grammar import check
from lexconv.formats.tdl.syntax.parts import TdlNotation
from lexconv.formats.tdl.syntax.spelling import TOP, quoted
from lexconv.formats.tdl.syntax.tree import QUOTES, Definition
from lexconv.model import TYPE, Hierarchy, Node
from lexconv.model.hierarchy import Span
from lexconv.model.placement import Placement
from lexconv.model.values import string


class TdlEditor(Editor):
    """Plans the edits of one TDL file."""

    def __init__(self, source: Source, hierarchy: Hierarchy, options: Options) -> None:
        super().__init__(source, hierarchy, options)
        self.notation = TdlNotation()
        self._sources = options.edited_together or (source,)
        shared = options.loaded if options.edited_together else {}
        if EditedTexts not in shared:
            shared[EditedTexts] = EditedTexts(self._sources, hierarchy, options)
        self._texts: EditedTexts = shared[EditedTexts]
        self._namesakes = self._texts.namesakes

    def admits(self, placement: Placement) -> bool:
        return self._texts.admits(placement)

    def declare(self, new: Hierarchy, classes: list[Node]) -> list[Edit]:
        self._texts.add_classes(new, classes)
        return []

    def spans(self, entry: Node) -> list[Span]:
        return [(part.start, part.end) for part in self._parts(entry)]

    def _parts(self, entry: Node) -> list[Definition]:
        """Return an entry's definition, and then its addenda in this file."""
        own = self._namesakes.around(entry)[1]
        addenda = takewhile(lambda d: d.operator == ":+", own[1:])
        return [part for part in (*own[:1], *addenda) if part.source is self.source]

    def definition(self, placement: Placement, old: Node) -> str:
        parts, name = self._parts(old), placement.entry.name
        spelt = parts[0].name if name == old.name else self._texts.new_name(old, name)
        if placement.entry is not old:
            self._texts.declare(placement)
            if name == old.name:
                self._warn_of_other_definitions(old, is_edited=True)
        return self._texts.entry(spelt, placement, parts).rstrip()

    def rewritten(self, placement: Placement, old: Node) -> str:
        parts = self._parts(old)
        supertypes = {name.lower() for part in parts for name in part.supertypes}
        keeps_type = placement.stated.get(TYPE) == old.features.get(TYPE)
        stays = keeps_type and placement.candidate.name == old.parents[0]
        lost = supertypes - set(self._texts.supertypes(placement).lower().split(" & "))
        if stays and lost - {TOP}:
            message = (
                f"{old.name} cannot be patched as it is typed, and rewriting it would lose "
                f"{' and '.join(sorted(lost))}; change it by hand"
            )
            raise LexconvError(parts[0].problem(message))
        return self.definition(placement, old)

    def mentions(self, names: Sequence[tuple[Node, str | None]]) -> list[Edit]:
        """Rename or remove an entry's other definitions and addenda, and rename its references."""
        edits: list[Edit] = []
        spellings: dict[str, str | None] = {}
        going: set[Definition] = set()
        for entry, name in names:
            earlier, later = self._namesakes.around(entry)
            raise_errors(
                other.problem(f"{other.name} is defined here too, so name this file as an original")
                for other in (*earlier, *later)
                if other.source not in self._sources
            )
            self._warn_of_other_definitions(entry, is_edited=False)
            spelt = spellings[later[0].name.lower()] = (
                None if name is None else self._texts.new_name(entry, name)
            )
            for other in (d for d in (*earlier, *later) if d.source is self.source):
                if spelt:
                    edits.append(Edit(other.start, other.start + len(other.name), spelt))
                else:
                    edits.append(removal(self.source.text, (other.start, other.end)))
            going.update(() if spelt else (*earlier, *later))
        return [*edits, *self._references(spellings, going)]

    def follower(self, renamed: Sequence[tuple[Node, str]]) -> Follower | None:
        names = {entry.name.lower(): name for entry, name in renamed}
        as_types = self._texts.without_type_names(names)
        # A value may only be spelt like an entry, as `dog_value` is.
        found = (references(d, (), as_types) for d, _ in self._texts.definitions)
        return partial(renamed_value, names, {name for each in found for name, _ in each})

    def _references(self, spellings: dict[str, str | None], going: set[Definition]) -> list[Edit]:
        edits, problems = [], []
        as_types = self._texts.without_type_names(spellings)
        staying = (d for d, _ in self._texts.definitions if d not in going)
        for definition in (d for d in staying if d.source is self.source):
            for name, word in references(definition, spellings, as_types):
                if spelt := spellings[name]:
                    is_string = self.source.text[word.start] in QUOTES
                    edits.append(Edit(*word.span, quoted(string(spelt)) if is_string else spelt))
                else:
                    message = (
                        f"{definition.name} refers to {name}, which is to be removed; keep that "
                        "entry, or first change this reference"
                    )
                    problems.append(self.source.problem_at(message, word.start))
        raise_errors(problems)
        return edits

    def _warn_of_other_definitions(self, entry: Node, is_edited: bool) -> None:
        """Warn of those of an entry that is edited, or else removed or renamed."""
        name, here = entry.name, f"{entry.file}:{entry.line}"
        for other in self._namesakes.around(entry)[0]:
            if other.operator != ":+":
                fate = "stays as it is" if is_edited else "is removed or renamed with it"
                message = f"this definition of {name} is shadowed by the one at {here}, and {fate}"
                self.notes.append(other.problem(message, severity="warning"))
        earlier, later = self._in_grammar.around(entry)
        for other in later[1:] if is_edited else (*earlier, *later[1:]):
            if other.operator != ":+" and not any(other.is_in(s.name) for s in self._sources):
                effect = "the edit has no effect" if is_edited else "the grammar still has it"
                message = (
                    f"{name} is defined at {other.source.name}:{other.line} too, so {effect}; "
                    "name that file as an original as well"
                )
                self.notes.append(Problem(message, entry.file, entry.line, severity="warning"))

    @cached_property
    def _in_grammar(self) -> Namesakes:
        return Namesakes(self._texts.grammar.loaded.definitions if self._texts.grammar else ())

    def add_entries(self, placements: list[Placement], removed: int = 0) -> list[Edit]:
        names = [self._texts.claim(each.entry.name) for each in placements]
        texts = []
        for name, placement in zip(names, placements, strict=True):
            self._texts.declare(placement)
            text = self._texts.entry(name, placement)
            texts.append(comment_above(placement.entry, "; {}\n") + text)
        return self._insertions.of_entries("\n".join(texts))

    def declarations(self) -> list[Edit]:
        types, edits = self._texts.new_types(self.source)
        return [*self._insertions.of_types(types, self._texts.has_new_carriers()), *edits]

    @cached_property
    def _insertions(self) -> Insertions:
        texts = self._texts
        types = set(texts.divided.types.all_parts())
        return Insertions(self.source, texts.definitions, types, texts.needs_environments())

    def apply(self, edits: Iterable[Edit]) -> bytes:
        """Return the edited file, or raise LexconvError if `check` finds a new error in it."""
        data = super().apply(edits)
        is_checkable = self.options.grammar or self._texts.declarations
        if not is_checkable or self._sources[1:]:
            return data
        errors = self._errors(self.source.with_data(data))
        old = {problem.message for problem in self._errors(self.source)} if errors else set()
        # Types that were faulty before say nothing about an entry.
        if self.options.grammar or not old:
            raise_errors(self._unplaced(p) for p in errors if p.message not in old)
        elif errors and self.options.for_classes:
            message = f"a fault of this file stays, so it will not compile: {errors[0].message}"
            self.notes.append(Problem(message, self.source.name, severity="warning"))
        return data

    def _errors(self, source: Source) -> list[Problem]:
        return [problem for problem in check(source, self.options) if problem.severity == "error"]

    def _unplaced(self, problem: Problem) -> Problem:
        """The problem's line is one of the edited text, which is not written."""
        remedy = "change that entry, or first allow it in the types"
        return Problem(f"the edit would not compile: {problem.message}; {remedy}", self.source.name)
