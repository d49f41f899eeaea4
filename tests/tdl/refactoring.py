"""Refactors a lexicon under a hierarchy that the test supplies."""

from functools import partial

from lexconv.formats import tdl
from lexconv.formats.common.options import Options
from lexconv.formats.common.refactoring import Task
from lexconv.model.inheritance import expand
from lexconv.pipeline.refactoring import _edited


def refactor_under(hierarchy, sources, types_file, options=None):
    options = options or Options()
    lexicon = expand(tdl.read_together(sources, options) if sources else hierarchy)
    task = Task(lexicon, sources, True, types_file or "", options, partial(_edited, tdl.FORMAT))
    return tdl.refactor(task, hierarchy, False)
