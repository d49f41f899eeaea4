"""Answers queries about a DATR theory, for `lexconv query` and `lexconv.query`."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from lexconv.formats import datr
from lexconv.pipeline.collector import collector_paused
from lexconv.pipeline.files import File
from lexconv.pipeline.options import read_options
from lexconv.pipeline.reading import open_inputs

if TYPE_CHECKING:
    from lexconv.formats.datr import Answers


@collector_paused()
def query(
    theory: File,
    queries: str | Iterable[str] = (),
    *,
    trace: bool = False,
    encoding: str | Sequence[str] | None = None,
) -> "Answers":
    """Answer queries such as `Node:<a b>`. A node alone asks for all its theorems.

    With no query, the answers are the theorems of all entries.
    """
    options = read_options({"from_format": "dtr", "encoding": encoding}).with_inputs(theory)
    source = open_inputs(theory, options)[0].source
    asked = [queries] if isinstance(queries, str) else list(queries)
    return datr.answers(source, asked, trace, collector_paused)
