"""Define the names and marks that the TEI reader and writer agree on."""

import re

from lexconv.formats.common.names import Spelling
from lexconv.model import Group, Leaf, Value
from lexconv.model.values import settled

#: The feature that holds a node's type where `fs/@type` cannot.
TYPE_FEATURE = "_type"
#: With `@rend` PLAIN, the feature for text at a node that also has features. That is no type.
OWN_VALUE = "_value"
#: `@rend` of a `string` that is text as in a table's cell, and so equals a `symbol` too.
PLAIN = "text"
#: The feature that an `fsDecl` declares when it has nothing to say, since it must declare one.
NO_FEATURE = "_none"
#: The `vLabel` of the outermost `fs`, which nothing can enclose.
ROOT_LABEL = "_root"
#: `@rend` of a `string`, or of an entry, whose text or `@n` is not to be taken literally.
ESCAPED = "escaped"
#: `@rend` of an `fsDecl` that only names a type of the lexicon's grammar.
EXTERNAL = "external"
#: `@rend` of an `fsDecl` whose name says nothing about its entries, even if it fixes no value.
CLASS = "class"

DEFAULT = Leaf("default", "")
#: The range of a feature that is declared only to say that entries use it.
ANY_VALUE = Group("not", (Leaf("atom", NO_FEATURE),))

#: Groups that are a `vColl`, with its `@org`. Where the two differ, `@rend` is the group's kind.
COLLECTIONS = {"set": "set", "bag": "bag", "variants": "set", "tuple": "list"}

_NUMBER = r"-?[0-9]+/-?[0-9]+|[-+]?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,3})?"
#: The text of a number: `@value`, then `..` and `@max`, then ` whole` for `@trunc`.
NUMERIC = re.compile(rf"({_NUMBER})(?:\.\.({_NUMBER}))?( whole)?")

# Schema validators take the letters of a name from Unicode 2. These are its larger alphabets.
_LETTER = (
    "A-Za-z_\xc0-\xd6\xd8-\xf6\xf8-\u0131\u0134-\u013e\u0141-\u0148\u014a-\u017e\u0180-\u01c3"
    "\u01cd-\u01f0\u0250-\u02a8\u0386\u0388-\u038a\u038c\u038e-\u03a1\u03a3-\u03ce\u0401-\u040c"
    "\u040e-\u044f\u0451-\u045c\u045e-\u0481\u0490-\u04c4\u0531-\u0556\u0561-\u0586\u05d0-\u05ea"
    "\u0621-\u063a\u0641-\u064a\u0905-\u0939\u10d0-\u10f6\u1e00-\u1e9b\u1ea0-\u1ef9\u3041-\u3094"
    "\u30a1-\u30fa\u4e00-\u9fa5\uac00-\ud7a3"
)
_AFTER_A_LETTER = r"0-9.\-" "\xb7\u02d0\u0300-\u0345\u093e-\u094d\u30fc"
_RESERVED = f"(?={TYPE_FEATURE}\\Z|{NO_FEATURE}\\Z)_"

NAMES = Spelling(rf"[^{_LETTER}{_AFTER_A_LETTER}]|\A[{_AFTER_A_LETTER}]|\A{_RESERVED}")

#: What no XML document can hold, even as a character reference.
FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
TEXT = Spelling(FORBIDDEN.pattern)


def plain_name(spelt: str) -> str:
    """Undo `NAMES.escape`. A name that only looks escaped, in someone else's file, is kept."""
    name = NAMES.unescape(spelt)
    return name if name and name != spelt and NAMES.escape(name) == spelt else spelt


def type_name(value: Value | None) -> str | None:
    """Give the text of a value that `fs/@type` can hold, or None for any other."""
    value = settled(value) if isinstance(value, str) else value
    return value.text or None if isinstance(value, Leaf) and value.kind == "atom" else None
