"""Writes classes and entries as langsci-avm matrices, in a document that compiles as it is."""

from lexconv.formats import Format
from lexconv.formats.latex.document import write

FORMAT = Format("tex", "defaults", write=write)
