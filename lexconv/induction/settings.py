"""Defines the settings that say what kind of hierarchy to induce."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, get_args

from lexconv.errors import LexconvError
from lexconv.induction.methods import METHODS
from lexconv.model import Hierarchy
from lexconv.model.placement import Allowance
from lexconv.model.sound_rules import Phonology

if TYPE_CHECKING:
    Method = str
else:
    Method = Literal[tuple(METHODS)]
Shape = Literal["tree", "defaults", "multiple"]
Selection = Literal["noc", "iig"]

#: Called with what is being done, the steps done and the steps in all.
Progress = Callable[[str, int, int], None]

#: The value of `names` that follows each declared type's own name.
BY_CONVENTION = "auto"

_TEMPLATE = re.compile(r"(?=.*\{words\})([\w-]|\{(words|parent|stem|ending)\})+")
_LEAST = {"n_best": 1, "max_classes": 1, "min_members": 1, "max_glb": 0, "effort": 0}


@dataclass(frozen=True)
class Settings:
    """Holds the command line's options of the same names. None leaves the choice to the method."""

    method: Method = "cohesive"
    shape: Shape = "multiple"

    select: Selection = "noc"
    n_best: int = 1
    exceptions: float | None = None
    no_nil: bool = False

    prefer: tuple[str, ...] = ()
    defer: tuple[str, ...] = ()
    local: tuple[str, ...] = ()
    max_classes: int | None = None
    min_members: int | None = None
    max_glb: int = 2000
    effort: int | None = None
    #: How to name a class below a declared type: a template, or BY_CONVENTION.
    names: str | None = None

    #: The hierarchy to build on, and whether its format lets an entry override a class.
    reviewed: Hierarchy | None = field(default=None, compare=False, repr=False)
    reviewed_has_defaults: bool = False
    #: What its file allows an entry, if that file is to be edited.
    allowance: Allowance | None = field(default=None, compare=False, repr=False)

    #: The sound rules that --rules names, which take the place of those that would be found.
    phonology: Phonology | None = field(default=None, compare=False, repr=False)

    #: What the output formats ask for: exact paths, and case-folded names.
    required_local: frozenset[str] = frozenset()
    reserved_names: frozenset[str] = frozenset()
    #: The names of entries that lack forms, after which no inflection class is named.
    defective: frozenset[str] = frozenset()
    #: The slots of separate words, which are split on last.
    clitics: tuple[str, ...] = ()
    #: The paths that describe a single word. They tell entries apart, but no class has them.
    word_paths: frozenset[str] = frozenset()

    #: Where a method reports how far it has got. `induce` fills this in.
    progress: Progress | None = field(default=None, compare=False, repr=False)

    def validate(self) -> None:
        """Raise LexconvError with every value that is out of range."""
        choices = {
            "method": tuple(METHODS),
            "shape": get_args(Shape),
            "select": get_args(Selection),
        }
        faults = [
            f"--{name} must be one of {', '.join(allowed)}, not {value}"
            for name, allowed in choices.items()
            if (value := getattr(self, name)) not in allowed
        ]
        faults += [
            f"--{name.replace('_', '-')} must be a whole number from {least}, not {value}"
            for name, least in _LEAST.items()
            if (value := getattr(self, name)) is not None
            and not (isinstance(value, int) and value >= least)
        ]
        if self.exceptions is not None and not 0 <= self.exceptions < 1:
            faults.append(f"--exceptions must be at least 0 and below 1, not {self.exceptions}")
        if self.names not in (None, BY_CONVENTION) and not _TEMPLATE.fullmatch(str(self.names)):
            faults.append(
                "--names must have {words}, and else only {parent}, {stem}, {ending}, letters, "
                f"digits, - and _, as in {{stem}}-{{words}}_le; not {self.names}"
            )
        if faults:
            raise LexconvError(*faults)
