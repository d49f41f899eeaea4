"""The commands that only look at lexica: diff, check, audit and compare."""

from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

from lexconv.errors import UNDEFINED_TYPE, LexconvError, Problem
from lexconv.model import TYPE, Hierarchy
from lexconv.model.selection import select
from lexconv.pipeline.collector import collector_paused
from lexconv.pipeline.files import File, Files
from lexconv.pipeline.grammars import find_grammar, own_types
from lexconv.pipeline.options import InputKeywords, ReadOptions, read_options
from lexconv.pipeline.reading import full_lexicon, open_inputs, read, read_inputs
from lexconv.report.comparison import Comparison, comparison
from lexconv.verification import Difference, differences

if TYPE_CHECKING:
    from lexconv.report.audit import Suspect


@collector_paused()
def diff(
    left: File, right: File, *, types: File | None = None, **keywords: Unpack[InputKeywords]
) -> list[Difference]:
    """List where two lexica differ, whatever their formats, hierarchies and order.

    With a grammar, the expanded entries are compared, apart from the name of the root type, and
    so is whether they unify with the types that the grammar asks for.
    `types` is a TDL file of types that `right` uses.

    >>> diff("samples/morphs.avm", "samples/morphs-reference.avm")
    []
    """
    options = read_options(keywords)
    whole = replace(options, only=(), drop=())
    (one, retyped), (other, other_retyped) = (
        _side(files, whole) for files in ([left], [types, right] if types else [right])
    )
    if options.only or options.drop:
        # A path may be on one side only, so the two are cut as one.
        both = Hierarchy.flat(one.entries + other.entries)
        entries, count = select(both, options.only, options.drop).entries, len(one.entries)
        one, other = Hierarchy.flat(entries[:count]), Hierarchy.flat(entries[count:])
    elif options.formats.grammar and not options.formats.expand:
        try:
            if grammar := find_grammar([], options.formats):
                one, other = grammar.comparable(one, other, (retyped, other_retyped))
        except LexconvError as error:
            if types or error.problems[-1].code != UNDEFINED_TYPE:
                raise
            hint = "if the new types are in a file of their own, name it with --types"
            raise LexconvError(hint, *error.problems) from error
    return list(differences(one, other))


def _side(files: Files, options: ReadOptions) -> tuple[Hierarchy, set[str]]:
    """Read a flat lexicon, and name the entries that stand under TDL types of its own."""
    inputs = open_inputs(files, options)
    hierarchy = read_inputs(inputs, options.formats)
    own = own_types(hierarchy) if inputs[-1].format.has_grammars else set()
    retyped = {entry.name for entry in hierarchy.entries if not own.isdisjoint(entry.parents)}
    return full_lexicon(hierarchy, options), retyped


@collector_paused()
def check(file: File, **keywords: Unpack[InputKeywords]) -> list[Problem]:
    """List the file's errors and warnings. Raise only if it cannot be opened.

    >>> check("samples/english-verbs.dtr")
    []
    """
    options = read_options(keywords).with_inputs(file)
    [(kind, source)] = inputs = open_inputs(file, options)
    try:
        if kind.check:
            return list(kind.check(source, replace(options.formats, format=kind.name)))
        return read_inputs(inputs, options.formats).notes
    except LexconvError as error:
        return list(error.problems)


@collector_paused()
def audit(
    inputs: Files,
    *,
    limit: int | None = None,
    all: bool = False,
    grouped: bool = False,
    **keywords: Unpack[InputKeywords],
) -> "list[Suspect]":
    """List the cells that are most likely to be mistakes, likeliest first.

    A grammar's lexicon gets only the exact findings, unless `all` is given. With `grouped`, the
    exact findings of a kind stand together, and count as one to the limit.
    """
    from lexconv.report.audit import suspects

    scored = True if all else False if keywords.get("grammar") else None
    return suspects(read(inputs, **keywords), limit, scored=scored, grouped=grouped)


@collector_paused()
def compare(
    a: File, b: File, *, common: bool = False, **keywords: Unpack[InputKeywords]
) -> Comparison:
    """Measure how far the classes of `a` agree with those of the reference `b`.

    The two must have the same entries, unless `common` asks for just those that both have.

    >>> compare("samples/latin-nouns.xml", "samples/latin-nouns.xml").f
    1.0
    """
    options = read_options(keywords)
    return comparison(_classes_of(a, options), _classes_of(b, options), common=common)


def _classes_of(file: File, options: ReadOptions) -> Hierarchy:
    """The grammar's types are classes of the side whose entries have types."""
    inputs = open_inputs(file, options)
    if options.formats.grammar and not inputs[0].format.has_grammars:
        alone = read_inputs(inputs, replace(options.formats, grammar=None))
        if TYPE not in alone.paths():
            return alone
    return read_inputs(inputs, options.formats, grammar_classes=True)
