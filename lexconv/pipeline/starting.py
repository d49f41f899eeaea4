"""--start with an output in the start file's own format, which is that file, edited."""

from dataclasses import replace

from lexconv.errors import LexconvError, Problem
from lexconv.filing.new_entries import in_terms_of
from lexconv.filing.reviewed import filed_under
from lexconv.formats.common.options import Options
from lexconv.induction import induce
from lexconv.induction.cohesive.start import notes_on_start
from lexconv.induction.settings import Progress, Settings
from lexconv.model import Hierarchy
from lexconv.model.inheritance import expand
from lexconv.model.placement import Allowance
from lexconv.pipeline.editing import check_elsewhere, edit
from lexconv.pipeline.originals import editor_of, may_override, read_for_editing
from lexconv.pipeline.reading import Input
from lexconv.verification import verify


def edited_start(
    start: Input,
    lexicon: Hierarchy,
    settings: Settings,
    outputs: list[str],
    options: Options,
    wants_stems: bool,
    progress: Progress | None,
) -> tuple[Hierarchy, bytes]:
    """Edit the start file until it holds the lexicon, and give its hierarchy and its bytes.

    `wants_stems` says that the user has asked for the word forms to be analysed.
    """
    settings.validate()
    options = Options(grammar=options.grammar, loaded=options.loaded)
    old, options = _read_start(start, lexicon, options)
    if wants_stems and not old.hidden:
        message = (
            "this file is edited, and --stem and --forms would give it other classes; leave them "
            "out, or leave out --start"
        )
        raise LexconvError(Problem(message, start.source.name))
    editor = editor_of(start, old, options)
    entries, warnings = in_terms_of(old, lexicon, is_grammar=bool(start.format.grammars))
    wanted = lexicon.with_nodes(lexicon.classes, editor.as_spelt(entries))
    reviewed = old
    if start.format.knows_hidden:
        # A column that the lexicon lacks is only hidden, so that every query answers as it did.
        shown = (expand(old) if old.entries else old).paths()
        columns = {*wanted.paths(), *(lexicon.layout.columns if lexicon.layout else ())}
        reviewed = replace(old, hidden=old.hidden | (set(shown) - columns))

    overriding = may_override(start.format, old, settings.shape if old.hidden else None)
    allowance = Allowance(overriding, editor.candidates, editor.admits)
    settings = replace(settings, reviewed=reviewed, allowance=allowance)
    if editor.has_plain_rules():
        new = induce(wanted, settings, progress)
    else:
        new = filed_under(reviewed, wanted, allowance, joining=False)
    # The edit is compared with this hierarchy, so it must hold what was asked for.
    verify(wanted, new, "the filed entries")
    edited = edit([start], old, new, options)
    check_elsewhere(edited.inputs[0], outputs, replace(options, for_classes=False))

    known = {note.message for note in old.notes}
    fresh = [n for n in edited.hierarchy.notes if n.severity != "note" and n.message not in known]
    # The file may spell a new class otherwise, or need none for a type that it has.
    planned = list(notes_on_start(new, settings))
    notes = [*warnings, *(note for note in new.notes if note not in planned), *edited.notes, *fresh]
    notes += notes_on_start(edited.hierarchy, settings)
    hierarchy = replace(edited.hierarchy, layout=lexicon.layout, notes=notes)
    return hierarchy, edited.files[start.source.name]


def _read_start(start: Input, lexicon: Hierarchy, options: Options) -> tuple[Hierarchy, Options]:
    """Read the file for its classes, unless the lexicon shows that its lowest nodes are entries."""
    for_classes = replace(options, for_classes=True)
    old = read_for_editing([start], for_classes)
    if _may_be_entries(old, lexicon):
        plain = read_for_editing([start], options)
        if len(plain.entries) > len(old.entries):
            return plain, options
    return old, for_classes


def _may_be_entries(old: Hierarchy, lexicon: Hierarchy) -> bool:
    """Tell whether the classes without members are likely to be entries."""
    members = old.members()
    names = {entry.name for entry in lexicon.entries} - {entry.name for entry in old.entries}
    empty = [node.name for node in old.classes if not members[node.name]]
    named = sum(name in names for name in empty)
    if not old.entries:
        return 2 * named >= len(empty)
    is_flat = not any(members[node.name] for node in old.classes if node.span)
    return bool(named or (empty and is_flat))
