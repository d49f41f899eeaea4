"""Writes paradigms as tables and all else as langsci-avm matrices, in a whole LaTeX document."""

from lexconv.formats import Format
from lexconv.formats.latex.document import write

FORMAT = Format("tex", "defaults", write=write, has_paradigms=True)
