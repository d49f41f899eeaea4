"""Makes entries of a word list, after the pattern of a grammar's lexicon, for `add --grammar`."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from lexconv.errors import LexconvError, Problem, first_few, raise_errors, suggestion
from lexconv.filing.labels import KnownWords, Labelling, label_columns
from lexconv.filing.listed_words import (
    accented_like,
    lacks_header,
    listed_words,
    orthography,
    remarks,
)
from lexconv.filing.word_patterns import Patterns, Supplied, Word, numbered
from lexconv.formats.common.grammar import Grammar
from lexconv.model import DOC, TYPE, Hierarchy, Node, Pairs, Path
from lexconv.model.inheritance import expand
from lexconv.model.values import atom
from lexconv.pipeline.files import File, Files
from lexconv.pipeline.label_maps import LEFT_OUT, read_map, refuse_open_labels
from lexconv.pipeline.options import ReadOptions
from lexconv.pipeline.reading import open_inputs, read_unresolved

_MOST_NAMED = 8


def entries_of_list(
    files: Files, map_file: File | None, grammar: Grammar, old: Hierarchy, options: ReadOptions
) -> tuple[Hierarchy, dict[str, list[Supplied]]]:
    """Give the entries that the lexicon lacks, and by their names what each was supplied with."""
    listed = expand(read_unresolved(open_inputs(files, options), options.formats))
    maker = _EntryMaker(grammar, old)
    made = Hierarchy.flat(maker.entries(listed, map_file, options))
    made.notes = [*listed.notes, *maker.notes]
    return made, maker.supplied


class _EntryMaker:
    """Takes a word list through its steps: types, then the values that they call for, then names.

    An entry without a name is one that the list gives only as a word.
    """

    def __init__(self, grammar: Grammar, old: Hierarchy) -> None:
        self._grammar = grammar
        entries = {entry.name.lower(): entry for entry in expand(old).entries}
        entries |= {entry.name.lower(): entry for entry in grammar.entries()}
        self._taken = {*entries, *grammar.names}
        self._lexicon = [self._word(entry) for entry in entries.values()]
        self._known = KnownWords(self._lexicon)
        self._subtypes: dict[str, list[str]] = defaultdict(list)
        for type_ in self._known.by_type:
            for above in grammar.lineage(type_):
                self._subtypes[above].append(type_)
        self._present: list[str] = []
        self.notes: list[Problem] = []
        #: What each new entry was given, by its name.
        self.supplied: dict[str, list[Supplied]] = {}

    def entries(self, listed: Hierarchy, map_file: File | None, options: ReadOptions) -> list[Node]:
        """Give the entries that the lexicon lacks, or raise if a word has no fit type."""
        grammar = self._grammar
        words = list(listed_words(listed, grammar.entry_features(), grammar.orth_path))
        raise_errors(
            Problem("this row has no word", w.entry.file, w.entry.line) for w in words if not w.text
        )
        if not options.formats.header_row and lacks_header(listed, words):
            message = (
                "the first row looks like a word and not a header; give --no-header, "
                "or head the column of words with `word`"
            )
            raise LexconvError(Problem(message, words[0].entry.file, words[0].entry.line - 1))
        words = accented_like(self._lexicon, words)
        untyped = [word for word in words if TYPE not in word.entry.features]
        labelling = self._labelling(untyped, listed, map_file, options)
        refuse_open_labels(labelling)
        self._note_unused(words, labelling.columns)
        words = list(self._new_words(words, labelling))
        # TDL states its types, and its entries are complete as they are written.
        are_rows = [isinstance(word.entry.features[TYPE], str) for word in words]
        words = self._under_lowest_types(words)
        raise_errors(problem for word in words for problem in self._type_problems(word))
        patterns = Patterns(self._lexicon, words, cache(self._relatives))
        self._taken.update(word.entry.name.lower() for word in words)
        made = [self._entry(*each, patterns) for each in zip(words, are_rows, strict=True)]
        entries = list(filter(None, made))
        if self._present:
            message = (
                f"not added, since the lexicon has them: {first_few(self._present, _MOST_NAMED)}"
            )
            self.notes.append(Problem(message, severity="note"))
        raise_errors(grammar.problems(Hierarchy.flat(entries)))
        return entries

    def _word(self, entry: Node) -> Word:
        return Word(entry, orthography(entry.features, self._grammar.orth_path), {})

    def _labelling(
        self, words: list[Word], listed: Hierarchy, map_file: File | None, options: ReadOptions
    ) -> Labelling:
        columns = list(dict.fromkeys(column for word in words for column in word.columns))
        if map_file and words:
            headers = listed.layout.columns if listed.layout else listed.paths()
            given = read_map(map_file, [*columns, *headers], self._grammar, options)
            labelling = Labelling(words, given.columns, self._known)
            labelling.types |= {k: v for k, v in given.types.items() if k in labelling.words}
            return labelling
        return Labelling(words, label_columns(words, self._known, remarks(listed)), self._known)

    def _note_unused(self, words: list[Word], labels: list[Path]) -> None:
        columns = dict.fromkeys(column for word in words for column in word.columns)
        others = [column for column in columns if column not in labels]
        for what, named in (("labels", labels), ("neither labels nor paths", others)):
            if named:
                message = f"these columns are {what}: {first_few(named, _MOST_NAMED)}"
                self.notes.append(Problem(message, words[0].entry.file, severity="note"))

    def _new_words(self, words: list[Word], labelling: Labelling) -> Iterator[Word]:
        """Give each new word its type, and each known word's entry the list's columns."""
        claimed = set(labelling.types.values())
        for word in words:
            is_labelled = TYPE not in word.entry.features
            if is_labelled:
                typed = {TYPE: labelling.types[labelling.labels_of(word)]} | word.entry.features
                word = word._replace(entry=word.entry.stating(typed))
            if word.type == LEFT_OUT:
                continue
            if (is_labelled or not word.entry.name) and (old := self._known.entry_for(word)):
                self._present.append(word.text)
                old.columns.update(word.columns | old.columns)
            elif (
                is_labelled and (old := self._known.exception_for(word)) and old.type not in claimed
            ):
                self._note(word, f"the lexicon has it as {old.entry.name}, a {old.type}")
            else:
                yield word

    def _note(self, word: Word, reason: str) -> None:
        message = f"{word.entry.name or word.text} is not added: {reason}"
        self.notes.append(Problem(message, word.entry.file, word.entry.line, severity="note"))

    def _under_lowest_types(self, words: list[Word]) -> list[Word]:
        """Make types, strings and lists of the text, and spell the paths as the lexicon does."""
        known = {p.upper(): p for p in Hierarchy.flat([w.entry for w in self._lexicon]).paths()}
        taken: set[str] = set()
        entries = []
        for word in words:
            pairs = {known.get(p.upper(), p): v for p, v in word.entry.features.items()}
            # Until it has a name, a message calls the entry by its word.
            name = numbered("_".join(word.text.lower().split()), taken.__contains__)
            entries.append(replace(word.entry, name=word.entry.name or name, features=pairs))
            taken.add(name)
        moved = self._grammar.under_lowest_types(entries)
        return [
            word._replace(entry=replace(entry, name=word.entry.name))
            for word, entry in zip(words, moved, strict=True)
        ]

    def _type_problems(self, word: Word) -> Iterator[Problem]:
        """Refuse an unknown type, and one without entries whose subtypes have some."""
        if word.type and not self._grammar.lineage(word.type):
            hint = suggestion(word.type, self._known.by_type)
            message = f"{word.entry.name or word.text}: undefined type {word.type}{hint}"
            yield Problem(message, word.entry.file, word.entry.line)
        if word.type in self._known.by_type or word.type not in self._subtypes:
            return
        subtypes = sorted(self._subtypes[word.type], key=lambda t: -len(self._known.by_type[t]))
        fitting = [t for t in subtypes if self._allows(word, {TYPE: atom(t)})]
        message = (
            f"{word.entry.name or word.text}: {word.type} has no entries, but its subtypes do; "
            f"choose from {first_few(fitting or subtypes, _MOST_NAMED)}"
        )
        yield Problem(message, word.entry.file, word.entry.line)

    def _allows(self, word: Word, pairs: Pairs) -> bool:
        entry = word.entry.stating(word.entry.features | pairs)
        return not self._grammar.problems(Hierarchy.flat([entry]))

    def _relatives(self, type_: str) -> list[Word]:
        """List the entries below the nearest type above this one that has any."""
        entries = self._known.by_type
        families = (self._subtypes.get(above, ()) for above in self._grammar.lineage(type_))
        members = ([word for each in family for word in entries[each]] for family in families)
        return min(filter(None, members), key=len, default=[])

    def _entry(self, word: Word, is_row: bool, patterns: Patterns) -> Node | None:
        """Complete and name a word's entry, unless it then repeats another."""
        supplied = list(patterns.values(word)) if is_row else []
        if word.type not in self._known.by_type:
            # The type may fix what the entries of its relatives state.
            supplied = [each for each in supplied if self._allows(word, {each.path: each.value})]
        pairs = word.entry.features | {each.path: each.value for each in supplied}
        name = word.entry.name or numbered(patterns.name(word), lambda n: n.lower() in self._taken)
        entry = replace(word.entry, name=name, features=pairs)
        for other in self._known.entries_of(word):
            if other.type == word.type and self._are_equal(entry, other.entry):
                self._note(word, f"{other.entry.name} is that entry already")
                return None
        self._known.add(word._replace(entry=entry))
        self._taken.add(name.lower())
        self.supplied[name] = supplied
        return entry

    def _are_equal(self, *entries: Node) -> bool:
        def expanded(entry: Node) -> Pairs:
            [full] = self._grammar.expanded(Hierarchy.flat([entry])).entries
            return {path: value for path, value in full.features.items() if path != DOC}

        try:
            return expanded(entries[0]) == expanded(entries[1])
        except LexconvError:
            # The new entry's faults are reported with the others'.
            return False
