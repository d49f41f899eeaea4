"""Writes a hierarchy as a folder: a small grammar that ACE, the LKB and PET's flop all load."""

import json
from dataclasses import replace

from lexconv.errors import LexconvError
from lexconv.formats import Folder, Format, tdl
from lexconv.formats.common.header import Header
from lexconv.formats.common.names import Namespace
from lexconv.formats.common.options import Options
from lexconv.formats.tdl.syntax.spelling import (
    DOC_LABEL,
    OWN_NAMES,
    WORDS,
    comment,
    string_notation,
)
from lexconv.formats.tdl.writing.definitions import Definitions
from lexconv.formats.tdl.writing.write import (
    definitions_of,
    has_declared_types,
    with_orthography_in_entries,
)
from lexconv.model import DOC, Hierarchy, Node, Pairs
from lexconv.model.paths import FIRST, REST
from lexconv.model.values import EMPTY_LIST, is_string, spelling, string

_TYPES, _LEXICON = "types.tdl", "lexicon.tdl"
#: Each item of a list makes its path longer, and paths have a limit.
_MOST_WORDS = 20
#: ACE counts a node's features in one byte, and crashes beyond this.
_MOST_FEATURES = 254

#: The other files. `{orth}` is the orthography's feature, and `{root}` the start symbol.
_TEMPLATES = {
    "README.md": """\
# A grammar around a lexicon

`types.tdl` has the values, features and classes, and `lexicon.tdl` the entries. There are no rules
yet. An entry's orthography is its `{orth}`. Run any of these in this folder:

    ace -g ace/config.tdl -G grammar.dat
    flop grammar.tdl
    (lkb::read-script-file-aux "lkb/script")

The last is for the LKB's Lisp prompt; Load > Complete grammar does the same.

lexconv reads the lexicon back from `types.tdl` and `lexicon.tdl`, named together.
""",
    "grammar.tdl": """\
:begin :type.
:include "types".
:end :type.

:begin :instance :status lex-entry.
:include "lexicon".
:end :instance.

:begin :instance.
:include "roots".
:end :instance.
""",
    "roots.tdl": "{root} := {root_type}.\n",
    "ace/config.tdl": """\
grammar-top := "../grammar.tdl".
orth-path := {orth}.
parsing-roots := {root}.
generation-roots := {root}.
quickcheck-code := "quickcheck.txt".
irregular-forms := ../irregs.tab.

;;; ACE needs these settings, although the grammar has no semantics yet.
semantics-path := CONT.
lex-rels-path := CONT RELS.
lex-carg-path := KEYREL CARG.
lex-pred-path := KEYREL PRED.
rule-rels-path := C-CONT RELS.
""",
    "ace/quickcheck.txt": "QC_SIZE(0)\n",
    "irregs.tab": '"\n"\n',
    "flop.set": """\
special-name-top := "*top*".
special-name-symbol := "string".
special-name-string := "string".
special-name-cons := "cons".
special-name-list := "list".
special-name-nil := "null".
special-name-difflist := "diff-list".
special-name-attr-first := "FIRST".
special-name-attr-rest := "REST".
special-name-attr-list := "LIST".
special-name-attr-last := "LAST".
special-name-attr-args := "ARGS".
""",
    "lkb/script": """\
(setf *toptype* '*top* *string-type* 'string
      *list-type* 'list *empty-list-type* 'null *diff-list-type* 'diff-list
      *list-head* '(first) *list-tail* '(rest)
      *orth-path* '({orth}) *start-symbol* '({root}))
(read-tdl-type-files-aux (list (lkb-pathname (parent-directory) "types.tdl")))
(read-tdl-lex-file-aux (lkb-pathname (parent-directory) "lexicon.tdl"))
(read-tdl-psort-file-aux (lkb-pathname (parent-directory) "roots.tdl"))
""",
}


#: What a grammar that parses words has in place of those, or besides.
_INFLECTING_TEMPLATES = _TEMPLATES | {
    "README.md": """\
# A grammar that parses words

| file | holds |
|---|---|
| `lexicon.tdl` | an entry for each lexeme, with one stem |
| `types.tdl` | the lexical types, which select rules under `INFLECTION`, and the rules' types |
| `irules.tdl` | the rules that change a word's spelling |
| `lrules.tdl` | the rules that do not |
| `irregs.tab` | the forms that no pattern gives |

A word passes through one rule of each position, and so gets its features under `CELL`. To parse:

    ace -g ace/config.tdl -G grammar.dat
    echo WORD | ace -g grammar.dat

PET and the LKB load it with `flop grammar.tdl` and `(lkb::read-script-file-aux "lkb/script")`.
""",
    "grammar.tdl": _TEMPLATES["grammar.tdl"]
    + """
:begin :instance :status lex-rule.
:include "lrules".
:include "irules".
:end :instance.
""",
    "ace/config.tdl": _TEMPLATES["ace/config.tdl"]
    + """
preprocessor := "../repp/vanilla.rpp".
deleted-daughters := ARGS DTR.
;;; ACE tries only the sequences of rules that are shorter than this.
ortho-max-rules := {too_many_rules}.
ortho-warn-on-max-rules := no.
""",
    "repp/vanilla.rpp": (
        ";;; Words are parted by spaces and tabs.\n"
        ":[ \\t]+\n"
        ";;; ACE takes a word only if a space follows it, so the input is padded with spaces.\n"
        "!^(.+)$\t\t \\1 \n"
    ),
    "lkb/script": _TEMPLATES["lkb/script"]
    + """\
(defun establish-linear-precedence (rule) (declare (ignore rule)) '(nil (args first)))
(read-tdl-lex-rule-file-aux (lkb-pathname (parent-directory) "lrules.tdl"))
(read-morph-file-aux (lkb-pathname (parent-directory) "irules.tdl"))
(setf *irregular-forms-only-p* t *lex-rule-suffix* nil)
(load-irregular-spellings (list (lkb-pathname (parent-directory) "irregs.tab")))
""",
}


def write_inflecting_folder(hierarchy: Hierarchy, options: Options) -> dict[str, bytes]:
    """Return the files of a grammar that parses the hierarchy's word forms."""
    from lexconv.formats.tdl.inflecting.write import inflecting_grammar

    _refuse_declared_types(hierarchy)
    grammar = inflecting_grammar(hierarchy)
    hierarchy.notes.append(grammar.note)
    names = {"orth": "STEM", "root": "root", "root_type": "", "too_many_rules": grammar.depth + 1}
    files = {name: template.format_map(names) for name, template in _INFLECTING_TEMPLATES.items()}
    return {name: text.encode() for name, text in (files | grammar.files).items()}


def _refuse_declared_types(hierarchy: Hierarchy) -> None:
    if has_declared_types(hierarchy):
        raise LexconvError(
            "the entries have types that belong to another grammar; write TDL for that grammar "
            "with --to tdl, or leave the types out with --drop '{type}'"
        )


def write_folder(hierarchy: Hierarchy, options: Options) -> dict[str, bytes]:
    """Return the grammar's files by their names in the folder."""
    _refuse_declared_types(hierarchy)
    hierarchy = with_orthography_in_entries(hierarchy, None)
    orth = _own_orthography(hierarchy) or WORDS
    if orth == WORDS:
        hierarchy = _with_words(hierarchy)
    definitions = definitions_of(_with_class_docstrings_as_comments(hierarchy), None)
    if definitions.widest_node > _MOST_FEATURES:
        raise LexconvError(
            f"one node would have {definitions.widest_node} features, and ACE crashes with more "
            f"than {_MOST_FEATURES}; group the columns under paths such as PRESENT|1SG, leave some "
            "out with --drop, or write for the LKB or flop alone with --to tdl"
        )
    has_docstrings = any(DOC in entry.features for entry in hierarchy.entries)
    switches = Header(added_words=orth == WORDS, doc_comments=has_docstrings)
    heading = definitions.heading(switches=switches)
    taken = (*definitions.entry_names, *definitions.class_names.values())
    names = {
        "orth": orth,
        "root": Namespace(OWN_NAMES, ignore_case=True, taken=taken).claim("start-symbol"),
        "root_type": definitions.class_names[hierarchy.classes[0].name],
    }
    files = {name: template.format_map(names) for name, template in _TEMPLATES.items()}
    files[_TYPES] = f"{heading}\n{definitions.types()}"
    files[_LEXICON] = f"{heading}\n{_entries(definitions)}"
    return {name: text.encode() for name, text in files.items()}


def _own_orthography(hierarchy: Hierarchy) -> str | None:
    """Find the feature at which every entry has a closed list of strings, as compilers want."""

    def has_words(pairs: Pairs, path: str) -> bool:
        while is_string(pairs.get(f"{path}|{FIRST}")):
            if pairs.get(path := f"{path}|{REST}") == EMPTY_LIST:
                return True
        return False

    for feature in ("ORTH", "STEM"):
        if hierarchy.entries and all(has_words(e.features, feature) for e in hierarchy.entries):
            return feature
    return None


def _with_words(hierarchy: Hierarchy) -> Hierarchy:
    if any(path.partition("|")[0].upper() == WORDS for path in hierarchy.paths()):
        raise LexconvError(f"--to grammar needs the name {WORDS} for itself; rename that feature")
    entries = [entry.stating(entry.features | added_words(entry)) for entry in hierarchy.entries]
    return hierarchy.with_nodes(hierarchy.classes, entries)


def added_words(entry: Node) -> Pairs:
    """Give the list of the words in an entry's ORTH, or else in its name."""
    text = spelling(entry.features.get("ORTH"))
    words = (entry.name if text is None else text).split(maxsplit=_MOST_WORDS - 1)
    pairs: Pairs = {}
    path = WORDS
    for word in words or ["_"]:
        pairs[f"{path}|{FIRST}"] = string(word)
        path += f"|{REST}"
    return pairs | {path: EMPTY_LIST}


def _with_class_docstrings_as_comments(hierarchy: Hierarchy) -> Hierarchy:
    def commented(node: Node) -> Node:
        if not node.about or node.about.docstring is None:
            return node
        lines = (*node.about.comment, *node.about.docstring.strip().splitlines())
        return replace(node, about=node.about._replace(comment=lines, docstring=None))

    return hierarchy.with_nodes(list(map(commented, hierarchy.classes)), hierarchy.entries)


def _entries(definitions: Definitions) -> str:
    """Write the entries, each below the comments that hold its docstring."""
    entries, comments = [], []
    for entry in definitions.hierarchy.entries:
        pairs = dict(entry.features)
        lines = string_notation(pairs.pop(DOC)).split("\n") if DOC in pairs else []
        quoted = (json.dumps(line, ensure_ascii=not line.isprintable()) for line in lines)
        comments.append("".join(f"{comment(DOC_LABEL + line)}\n" for line in quoted))
        entries.append(entry.stating(pairs))
    write = definitions.layout.definition
    return "\n".join(
        above + write(name, definitions.supertypes(entry), entry.features)
        for above, name, entry in zip(comments, definitions.entry_names, entries, strict=True)
    )


_INFLECTING_FILES = (_TYPES, _LEXICON, "irules.tdl", "lrules.tdl", *_INFLECTING_TEMPLATES)
FORMAT = Format(
    "grammar",
    "monotonic",
    requirements=tdl.requirements,
    folder=Folder((_TYPES, _LEXICON, *_TEMPLATES), write_folder, (_TYPES, _LEXICON), tdl.FORMAT),
    for_word_forms=Format(
        "grammar",
        "defaults",
        has_rules=True,
        folder=Folder(_INFLECTING_FILES, write_inflecting_folder),
    ),
)
