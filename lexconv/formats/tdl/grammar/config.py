"""Read ACE's configuration file.

It looks like TDL, but a value is any text up to a line's last dot.
"""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from lexconv.errors import Problem
from lexconv.formats.common.source import Source
from lexconv.formats.tdl.syntax.encoding import obey_coding_comment
from lexconv.formats.tdl.syntax.includes import MAX_INCLUDE_DEPTH
from lexconv.formats.tdl.syntax.parsing import parse_leniently
from lexconv.formats.tdl.syntax.tree import Begin, Include, Statement

_CONFIG_SETTING = re.compile(
    rb"^(?:\xef\xbb\xbf)?[ \t]*(?:(?:grammar-top|orth-path|parsing-roots)\s*:=|:begin\s+:config)",
    re.MULTILINE | re.IGNORECASE,
)
_COMMENT = re.compile(r'("[^"\n]*")|;[^\n]*|#\|.*?(?:\|#|\Z)', re.DOTALL)
_STATEMENT = re.compile(r"\S.*?(?:(?<=\.)(?=[ \t\r]*$)|\Z)", re.DOTALL | re.MULTILINE)
_SETTING = re.compile(r"([^\s:]+)\s*:=((?:(?!:=).)*)\.", re.DOTALL)
_CONFIG_ENVIRONMENT = re.compile(r":(begin|end)\s+:config\s*\.", re.IGNORECASE)
_ENABLED = ("enabled", "on", "yes", "true", "t")

#: For each list type, its setting and its usual names. The first is ACE's default.
LIST_NAMES = {
    "list-type": ("list", "*list*"),
    "cons-type": ("cons", "*cons*", "ne-list", "*ne-list*"),
    "null-type": ("null", "*null*", "e-list"),
    "diff-list-type": ("diff-list", "*diff-list*", "dlist", "*dlist*"),
}
#: The settings that name a file of transfer rules, and the status that ACE gives those.
TRANSFER_FILES = {
    "generation-trigger-rules": "trigger-rule",
    "generation-fixup-rules": "fixup-rule",
    "cleanup-rules": "cleanup-rule",
    "idiom-rules": "idiom-rule",
}
_FILES = {"grammar-top": "", "parse-node-labels": "tree-node-label", **TRANSFER_FILES}


@dataclass
class Config:
    """The settings of an ACE configuration. A top file that is read alone has none."""

    settings: dict[str, str] = field(default_factory=dict)
    #: Where each setting stands. Its value is there too, taken for the name of a file.
    places: dict[str, Include] = field(default_factory=dict)
    #: The TDL files that it names, in order of loading, each with its environment.
    sources: list[tuple[Source, Begin | None]] = field(default_factory=list)
    top: Source | None = None
    #: The files of settings that it includes.
    parts: list[Path] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def enables(self, name: str) -> bool:
        """Tell whether a setting is switched on."""
        return self.settings.get(name, "").lower() in _ENABLED


def is_config(source: Source) -> bool:
    """Tell an ACE configuration from TDL by the settings that only it has.

    >>> is_config(Source("config.tdl", b'grammar-top := "english.tdl".'))
    True
    """
    return bool(_CONFIG_SETTING.search(source.data))


def read_config(source: Source) -> Config:
    """Read the settings and open the files that they name. Any fault goes into `problems`."""
    reader = _Reader(source.encoding)
    reader.read(source, [Path(source.name).resolve()])
    config = reader.config
    for name, status in _FILES.items():
        if name in config.places and (named := reader.open(config.places[name])):
            config.sources.append((named, Begin("instance", status, named, 0) if status else None))
            config.top = config.top if status else named
    if "grammar-top" not in config.settings and all(p.severity != "error" for p in config.problems):
        config.problems.append(source.problem("grammar-top is not set"))
    return config


class _Reader:
    def __init__(self, encoding: str | None) -> None:
        self.config = Config()
        self._encoding = encoding

    def read(self, source: Source, chain: list[Path]) -> None:
        obey_coding_comment(source)
        text = _COMMENT.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), source.text)
        environments: list[Begin] = []
        for found in _STATEMENT.finditer(text):
            if setting := _SETTING.fullmatch(found[0]):
                name, value = setting[1].lower(), " ".join(setting[2].split()).strip('"')
                self.config.settings[name] = value
                self.config.places[name] = Include(value, source, found.start())
            elif not found[0].endswith("."):
                message = "the last setting does not end with a dot, so ACE ignores it"
                self.config.problems.append(source.problem_at(message, found.start(), "warning"))
            elif not _CONFIG_ENVIRONMENT.fullmatch(found[0]):
                for directive in self._directives(found, source):
                    if isinstance(directive, Include):
                        include = Include(directive.file, source, found.start())
                        self._include(include, environments[-1] if environments else None, chain)
                    elif isinstance(directive, Begin):
                        environments.append(directive)
                    else:
                        del environments[-1:]

    def open(self, include: Include) -> Source | None:
        candidates = [include.source.folder / f"{include.file}{suffix}" for suffix in ("", ".tdl")]
        file = next(filter(os.path.isfile, candidates), None)
        if file is None:
            self._complain(f"there is no file {os.path.normpath(candidates[0])}", include)
            return None
        # Messages are clearer without "ace/..", which leads elsewhere only through a link.
        plain = Path(os.path.normpath(file))
        return Source.open(plain if plain.resolve() == file.resolve() else file, self._encoding)

    def _directives(self, found: re.Match[str], source: Source) -> list[Statement]:
        directives, problems = parse_leniently(Source(source.name, found[0].encode()))
        if found[0].startswith(":") and not problems:
            return directives
        message = "expected one setting, `name := value.`, with its dot at the end of a line"
        self.config.problems.append(source.problem_at(message, found.start()))
        return []

    def _include(self, include: Include, environment: Begin | None, chain: list[Path]) -> None:
        """Outside an environment of types or instances, a file holds more settings."""
        if not (source := self.open(include)):
            return
        file = Path(source.name)
        if environment:
            self.config.sources.append((source, environment))
        elif file.resolve() in chain:
            self._complain(f'cannot include "{include.file}": the includes are circular', include)
        elif len(self.config.parts) == MAX_INCLUDE_DEPTH:
            self._complain(f"past the limit of {MAX_INCLUDE_DEPTH} files of settings", include)
        else:
            self.config.parts.append(file)
            self.read(source, [*chain, file.resolve()])

    def _complain(self, message: str, include: Include) -> None:
        self.config.problems.append(include.source.problem_at(message, include.start))
