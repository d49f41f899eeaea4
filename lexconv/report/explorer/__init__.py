"""Writes one self-contained HTML page for browsing a hierarchy."""

import base64
import hashlib
import json
from html import escape
from importlib.resources import files
from string import Template

from lexconv.formats import Format
from lexconv.formats.common.options import Options
from lexconv.model import Hierarchy
from lexconv.report.explorer.data import page_data

#: Each script may use what those before it define.
_SCRIPTS = (
    "lexicon",
    "search",
    "text",
    "elements",
    "facts",
    "matrix",
    "paradigm",
    "fitting",
    "tree",
    "views",
    "places",
    "main",
)


def write(hierarchy: Hierarchy, options: Options) -> bytes:
    """Write the page, with its data, scripts and style inside it."""
    shown = page_data(hierarchy, options.morphs)
    data = json.dumps(shown, ensure_ascii=False, separators=(",", ":"))
    script = "\n".join(['"use strict";', *(_asset(f"{name}.js") for name in _SCRIPTS)])
    style = _asset("page.css")
    page = Template(_asset("page.html")).substitute(
        title=escape(options.title),
        # Without a "<", no text can end the script element that holds it.
        data=data.replace("<", "\\u003c"),
        script=script,
        style=style,
        policy=f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}",
    )
    return page.encode()


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


FORMAT = Format("html", "defaults", write=write, has_paradigms=True)
