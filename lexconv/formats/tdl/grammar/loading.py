"""Load a whole grammar from its ACE configuration or its top file."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path as FilePath

from lexconv.errors import LexconvError, Problem, raise_errors
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.tdl.grammar.config import (
    LIST_NAMES,
    TRANSFER_FILES,
    Config,
    is_config,
    read_config,
)
from lexconv.formats.tdl.grammar.constraints import Body, ListTypes, TypeSystem
from lexconv.formats.tdl.grammar.demands import Demands
from lexconv.formats.tdl.grammar.hierarchy import Type
from lexconv.formats.tdl.grammar.instances import (
    Expander,
    first_difference,
    instance_problems,
)
from lexconv.formats.tdl.grammar.inventory import (
    LEXICAL_STATUS,
    Inventory,
    top_level_features,
    with_statuses,
)
from lexconv.formats.tdl.grammar.unification import (
    FeatureStructure,
)
from lexconv.formats.tdl.syntax.includes import Loaded, load
from lexconv.formats.tdl.syntax.tree import Begin, Definition
from lexconv.model import Path, paths

_ORTHOGRAPHY_NAMES = ("ORTH", "STEM")
_QUICK_CHECK_NAMES = ("qc_paths", "qc_unif", "qc_subs")


class Grammar:
    """A grammar's files, definitions and type system.

    What the configuration leaves unsaid is guessed from the names that the grammar uses.
    """

    def __init__(self, top: Source, loaded: Loaded, config: Config, files: list[FilePath]) -> None:
        self.top = top
        self.loaded = loaded
        self.config = config
        self.files = files
        self.inventory = Inventory(with_statuses(loaded.definitions))
        self.lists = ListTypes(*map(self._list_name, LIST_NAMES))

    @cached_property
    def system(self) -> TypeSystem:
        return TypeSystem(self.inventory.types, self._top_name(), self.lists)

    @cached_property
    def expander(self) -> Expander:
        return Expander(self.system)

    @cached_property
    def demands(self) -> Demands:
        return Demands(self.inventory, self.system)

    @cached_property
    def names(self) -> frozenset[str]:
        """The name of every type and instance, case-folded."""
        defined = (definition.name for definition, _ in self.loaded.definitions)
        return frozenset(map(str.casefold, [*defined, self._top_name()]))

    @cached_property
    def entries(self) -> list[Definition]:
        """The lexical entries."""
        return [parts[0] for parts in self.inventory.instances.get(LEXICAL_STATUS, {}).values()]

    @cached_property
    def orth_path(self) -> Path:
        """The path of an entry's orthography; empty if it is not configured or usually named."""
        if configured := self.config.settings.get("orth-path"):
            return paths.join(configured.upper().split())
        stated = (feature for entry in self.entries for feature in top_level_features(entry))
        return next((feature for feature in stated if feature in _ORTHOGRAPHY_NAMES), "")

    def lacks_orthography(self, entry: FeatureStructure) -> bool:
        """Tell whether ACE would find no word at the path that its configuration names."""
        if "orth-path" not in self.config.settings:
            return False
        path = paths.split(self.orth_path)
        whole = self.type_at(entry, path)
        return not (whole and whole.kind == "string") and not self.type_at(
            entry, [*path, paths.FIRST]
        )

    def type_at(self, structure: FeatureStructure, features: Iterable[str]) -> Type | None:
        """Give the type at the end of a path, or None if the structure has no such path."""
        node = structure.current(0)
        for feature in features:
            if structure.arcs[node] is None:
                structure = self.system.constraint(structure.types[node])
                node = structure.current(0)
            if feature not in (arcs := structure.arcs[node] or {}):
                return None
            node = structure.current(node + arcs[feature])
        return structure.types[node]

    def holds_transfer_rules(self, status: str) -> bool:
        """Tell whether the instances of this status are transfer rules."""
        return status in TRANSFER_FILES.values() or self.config.enables("transfer")

    def is_quick_check(self, name: str) -> bool:
        """Tell whether this is PET's list of quick-check paths, which need not be well formed."""
        configured = self.config.settings.get("quickcheck-instance", "").lower()
        return name == configured or name.startswith(_QUICK_CHECK_NAMES)

    def extended(self, types: list[Definition]) -> "Grammar":
        """Make another grammar, which has these types too."""
        added = [(d, Begin("type", "", d.source, d.start)) for d in types]
        loaded = replace(self.loaded, definitions=[*self.loaded.definitions, *added])
        return Grammar(self.top, loaded, self.config, self.files)

    def check_entries(self, definitions: Iterable[Definition]) -> list[Problem]:
        """List the errors of entries, and of the types that they need."""
        return instance_problems(([definition] for definition in definitions), self.system)

    def difference(self, old: Definition, new: Definition) -> str | None:
        """Say how two entries differ once expanded, or what the new one no longer unifies with."""
        difference = first_difference(old, new, self.system, self.expander)
        return difference or self.demands.loss(Body.of(old), Body.of(new))

    def _list_name(self, setting: str) -> str:
        usual = LIST_NAMES[setting]
        guess = next((name for name in usual if name in self.inventory.types), usual[0])
        return self.config.settings.get(setting, guess).lower()

    def _top_name(self) -> str:
        if configured := self.config.settings.get("top-type"):
            return configured.lower()
        words = {word for parts in self.inventory.types.values() for word in parts[0].words}
        lkb_style = "top" in words and "*top*" not in words and "top" not in self.inventory.types
        return "top" if lkb_style else "*top*"


def load_grammar(file: FilePath, encoding: str | None = None) -> Grammar:
    """Load the grammar whose ACE configuration or top file this is.

    >>> grammar = load_grammar(FilePath("samples/grammar/ace/config.tdl"))
    >>> grammar.orth_path, len(grammar.entries)
    ('ORTH', 49)
    """
    grammar = read_grammar(Source.open(file, encoding))
    if not grammar.inventory.types:
        message = "defines no types; name the grammar's ACE configuration or its top file"
        raise LexconvError(Problem(message, str(file)))
    raise_errors(grammar.inventory.problems)
    return grammar


def named_grammar(options: Options) -> Grammar | None:
    """Give the grammar that --grammar names, which is loaded once in a call."""
    if options.grammar is None:
        return None
    key = Grammar, options.grammar
    if key not in options.loaded:
        options.loaded[key] = load_grammar(options.grammar, options.encoding)
    grammar: Grammar = options.loaded[key]
    return grammar


def input_grammar(source: Source, options: Options) -> Grammar:
    """Give the grammar that an input is. A call keeps only the latest, since each is large."""
    key = Grammar, "input"
    if key not in options.loaded or options.loaded[key][0] is not source:
        options.loaded[key] = source, read_grammar(source)
    grammar: Grammar = options.loaded[key][1]
    return grammar


def read_grammar(source: Source) -> Grammar:
    """Load a source as a grammar, or raise what is wrong with its syntax or its includes."""
    config = read_config(source) if is_config(source) else Config(sources=[(source, None)])
    loaded = Loaded(problems=list(config.problems))
    files = [FilePath(source.name), *config.parts]
    for part, environment in config.sources:
        more = load([part], environment)
        loaded.definitions += more.definitions
        loaded.includes += more.includes
        loaded.letter_sets += more.letter_sets
        loaded.problems += more.problems
        files += [FilePath(part.name), *(FilePath(s.name) for *_, s in more.includes)]
    raise_errors(loaded.problems)
    return Grammar(config.top or source, loaded, config, list(dict.fromkeys(files)))
