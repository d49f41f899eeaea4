"""Filing new entries under the classes of an existing hierarchy."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path as FilePath
from typing import NamedTuple, Unpack

from lexconv.errors import LexconvError, Problem
from lexconv.flattening.inheritance import expand
from lexconv.flattening.stems import join_stems
from lexconv.formats.common.appending import TextAppender
from lexconv.formats.common.source import Source
from lexconv.induction.filing import Filer, overrides_anything, widened, with_entries
from lexconv.induction.settings import Shape
from lexconv.model import Hierarchy, Node
from lexconv.model.moulds import Placement
from lexconv.pipeline.arrivals import in_terms_of, with_atoms_apart
from lexconv.pipeline.job import STREAM, File, InputKeywords, Job, collector_paused, file_names
from lexconv.pipeline.placing import put_in_place, recording_inputs, refuse_clashes
from lexconv.pipeline.reading import Input, open_inputs, read_inputs, read_lexicon, read_sources
from lexconv.pipeline.writing import Output, plan_outputs, render
from lexconv.report.fit import Filed, judged
from lexconv.verification import verify

_MEASURED = 300


class Addition(NamedTuple):
    #: The old classes and entries, and then the new entries.
    hierarchy: Hierarchy
    filed: list[Filed]
    outputs: list[Output]
    notes: list[Problem]


@collector_paused()
def add(
    hierarchy: File,
    new: File | Sequence[File],
    outputs: File | Sequence[File],
    *,
    shape: Shape | None = None,
    to_format: str | None = None,
    **keywords: Unpack[InputKeywords],
) -> Addition:
    """Write the hierarchy with the new entries to each output, or raise and write nothing.

    An output in the hierarchy's own format keeps its text. A new entry may override its class if
    `shape` is "defaults"; without `shape`, if the hierarchy is DATR or overrides something itself.
    """
    job = Job.of(to_format=to_format, **keywords)
    job.settings(shape or "multiple").validate()
    if job.only or job.drop or job.options.expand:
        raise LexconvError("add works on whole entries as they are written")
    targets = plan_outputs(outputs, job)
    names = [target.name for target in targets]
    refuse_clashes(names, [*file_names(hierarchy), *file_names(new)])

    with recording_inputs() as opened:
        arrivals_job, job = job.with_inputs(new), job.without_presumed_encoding()
        [given] = open_inputs(hierarchy, job)
        old = read_inputs([given], job)
        arrivals = read_lexicon(new, replace(job, encodings=arrivals_job.encodings))
        entries, warnings = in_terms_of(old, arrivals)
        notes = [*old.notes, *arrivals.notes, *warnings]
        growth = _Growth(given, old, entries, job, shape)
        placements, files = growth.with_own_text(targets, notes) or growth.afresh(targets)
        grown = with_entries(old, placements)
        for target in targets:
            if target.name not in files:
                files[target.name] = render(grown, target, job, growth.lexicon)
    notes += _pushed_down(old, [t for t in targets if t.format != given.format])
    refuse_clashes(names, opened)
    filed = judged(old, growth.lexicon, placements, growth.old_costs)
    put_in_place(files)
    return Addition(grown, filed, targets, notes)


class _Growth:
    def __init__(
        self, given: Input, old: Hierarchy, entries: list[Node], job: Job, shape: Shape | None
    ) -> None:
        self._given, self._old, self._job = given, old, job
        if given.format.name == "dtr":
            entries = with_atoms_apart(entries, self._appender.spaced_forms())
        self._entries = entries
        asked = shape == "defaults" or (shape is None and given.format.name == "dtr")
        # In a monotonic format, what the hierarchy shows as an override narrows a value.
        self._overriding = (asked and given.format.holds != "monotonic") or (
            shape in (None, "defaults") and overrides_anything(old)
        )
        #: What every output must hold.
        self.lexicon = Hierarchy.flat([*expand(join_stems(old)).entries, *entries])
        self.lexicon.layout = widened(old.layout, entries)
        #: What some of the old entries would state, as a measure for the new.
        self.old_costs: list[int] = []

    @cached_property
    def _appender(self) -> TextAppender:
        kind, source = self._given
        options = replace(self._job.options, format=kind.name)
        appender: TextAppender = kind.module.appender(source, self._old, options)
        return appender

    def afresh(self, targets: list[Output]) -> tuple[list[Placement], dict[str, bytes]]:
        filer = Filer(self._old, overriding=self._may_override(targets))
        return self._placed(filer), {}

    def _placed(self, filer: Filer) -> list[Placement]:
        count = len(self._old.entries)
        sample = self.lexicon.entries[: count : 1 + count // _MEASURED]
        self.old_costs = [filer.place(entry).cost for entry in sample]
        return list(map(filer.place, self._entries))

    def _may_override(self, rewritten: list[Output]) -> bool:
        """In a monotonic output, an override would take a value from an old class."""
        return self._overriding and all(t.format.holds != "monotonic" for t in rewritten)

    def with_own_text(
        self, targets: list[Output], notes: list[Problem]
    ) -> tuple[list[Placement], dict[str, bytes]] | None:
        kind, source = self._given
        alike = [target for target in targets if target.format == kind]
        if not (alike and hasattr(kind.module, "appender")):
            return None
        try:
            appender = self._appender
            overriding = self._may_override([t for t in targets if t not in alike])
            more, admits = appender.moulds(), appender.admits
            filer = Filer(self._old, overriding=overriding, more=more, admits=admits)
            placements = self._placed(filer)
            data = appender.appended(placements)
            for target in alike:
                self._verify(data, target)
        except (LexconvError, UnicodeEncodeError) as error:
            cause = error.problems[0].message if isinstance(error, LexconvError) else str(error)
            cause = cause.removeprefix("verification failed: ")
            message = (
                f"this file cannot take the new entries as it stands ({cause}), so the output is "
                "written afresh, without its comments, layout and rules"
            )
            notes.append(Problem(message, source.name, severity="warning"))
            return None
        return placements, {target.name: data for target in alike}

    def _verify(self, data: bytes, target: Output) -> None:
        """The files that it includes must be found from its new place."""
        kind, source = self._given
        folder = source.folder if target.name == STREAM else FilePath(target.name).parent
        written = Source(target.name, data, self._job.encoding_of(source.name), folder)
        verify(self.lexicon, join_stems(read_sources(kind, [written], self._job)), target.name)


def _pushed_down(old: Hierarchy, converted: list[Output]) -> Iterator[Problem]:
    monotonic = [target for target in converted if target.format.holds == "monotonic"]
    for target in monotonic if monotonic and overrides_anything(old) else ():
        message = "this format has no defaults, so overridden values move down from their classes"
        yield Problem(message, target.name, severity="warning")
