"""Read the test's lexica without any code of lexconv's. Each reader knows only what they use."""

import re
from dataclasses import dataclass, field

from delphin import tdl
from lxml import etree


@dataclass
class Entry:
    name: str
    #: Its text at every path that the file defines for it, shown or not.
    values: dict[str, str]
    span: tuple[int, int]
    #: The name by which others refer to it, and the names that it refers to.
    label: str
    uses: set[str]


@dataclass
class Lexicon:
    text: str
    entries: list[Entry]
    classes: set[str]
    comments: list[re.Match]
    #: The spans of what describes the whole file, such as `#show`, and so may change with it.
    summaries: list[tuple[int, int]] = field(default_factory=list)


def read(file, earlier=None):
    """Read a file. A theory is also asked for the paths that its `earlier` state defined."""
    text = file.read_bytes().decode()
    if file.suffix == ".dtr":
        entries = earlier.entries if earlier else []
        return read_datr(text, {tuple(path.split("|")) for e in entries for path in e.values})
    if file.suffix == ".avm":
        return read_avm(text)
    return read_tdl(file, text) if file.suffix == ".tdl" else read_tei(file, text)


def plain_name(label):
    return re.sub(r"^X_|_n\d+_$", "", label)


def tokens_and_comments(pattern, text, comment_start):
    found = list(re.finditer(pattern, text, re.DOTALL))
    comments = [token for token in found if token[0].startswith(comment_start)]
    return [token for token in found if not token[0].startswith(comment_start)], comments


def sentences(tokens):
    """Yield the words of each sentence before its full stop, and its span."""
    start = 0
    for number, token in enumerate(tokens):
        if token[0] == ".":
            yield [each[0] for each in tokens[start:number]], (tokens[start].start(), token.end())
            start = number + 1


def inherited(name, definitions):
    """Give a definition's values after those of its parents. An unknown parent is its type."""
    if name not in definitions:
        return {} if name == "*top*" else {"{type}": name}
    parents, own = definitions[name]
    values = {}
    for parent in parents:
        values |= inherited(parent, definitions)
    return values | own


# DATR


class UndefinedError(Exception):
    pass


def read_datr(text, more_paths):
    pattern = r"""%[^\r\n]*|'(?:\\.|[^'])*'|==|[<>:".]|[^\s<>:".%=]+"""
    tokens, comments = tokens_and_comments(pattern, text, "%")
    theory, spans, uses, hidden, shown, summaries = {}, {}, {}, set(), set(), []
    for words, span in sentences(tokens):
        if words[0] == "#hide":
            hidden.update(words[1:])
            summaries.append(span)
        elif words[0] == "#show":
            shown.update(datr_path(each) for _, each in descriptors(words[1:]))
            summaries.append(span)
        else:
            theory.setdefault(words[0], {}).update(equations(words[2:]))
            spans.setdefault(words[0], span)
            uses.setdefault(words[0], set()).update(filter(is_node, words[2:]))
    paths = shown.union(more_paths, *theory.values()) - {()}
    entries = [
        Entry(plain_name(node), theorems(theory, node, paths), spans[node], node, uses[node])
        for node in theory
        if node not in hidden
    ]
    return Lexicon(text, entries, hidden, comments, summaries)


def is_node(word):
    return "A" <= word[0] <= "Z"


def datr_path(atoms):
    return tuple(atom for _, atom in atoms)


def equations(words):
    """Give each left side's descriptors. A path before `==` starts an equation."""
    items, found = descriptors(words), {}
    for number, item in enumerate(items):
        if items[number + 1 : number + 2] == [("atom", "==")]:
            left = datr_path(item[1])
            assert left not in found, f"{left} is stated twice"
            found[left] = []
        elif item != ("atom", "=="):
            found[left].append(item)
    return found


def descriptors(words, end=None):
    """Take words off the list up to `end`, and give each descriptor with its kind."""
    found = []
    while words and (word := words.pop(0)) != end:
        if word == '"':
            found.append(("global", descriptors(words, '"')[0]))
        elif word == "<":
            found.append(("path", descriptors(words, ">")))
        elif is_node(word) and words[:1] == [":"]:
            del words[:2]
            found.append(("both", (word, descriptors(words, ">"))))
        else:
            found.append(("node", word) if is_node(word) else ("atom", word.strip("'")))
    return found


def theorems(theory, node, paths):
    values = {}
    # A cell that is listed as not recorded is empty, though the theory gives the regular form.
    listed = [word for _, word in theory[node].get(("{unrecorded}",), ())]
    for path in (each for each in paths if not (len(each) == 1 and each[0] in listed)):
        is_joined = theory.get("PATH_KINDS", {}).get(path) == [("atom", "form")]
        try:
            values["|".join(path)] = ("" if is_joined else " ").join(
                query(theory, node, path, (node, path))
            )
        except UndefinedError:
            continue
    return values


def query(theory, node, path, context):
    for length in range(len(path), -1, -1):
        if path[:length] in theory.get(node, ()):
            right = theory[node][path[:length]]
            return evaluate(theory, right, (node, path), context, path[length:])
    raise UndefinedError


def evaluate(theory, right, local, context, rest):
    atoms = []
    for kind, content in right:
        if kind == "atom":
            atoms.append(content)
            continue
        is_global = kind == "global"
        node, path = context if is_global else local
        kind, content = content if is_global else (kind, content)
        if kind == "node":
            node = content
        else:
            node, inner = content if kind == "both" else (node, content)
            path = (*evaluate(theory, inner, local, context, ()), *rest)
        atoms += query(theory, node, path, (node, path) if is_global else context)
    return atoms


# TDL


def read_tdl(file, text):
    pattern = r';[^\r\n]*|#\|.*?\|#|""".*?"""|"[^"]*"|[^\s;".]+(?:\.[^\s;".]+)*|\.'
    tokens, comments = tokens_and_comments(pattern, text, (";", "#|"))
    spans = {words[0]: span for words, span in sentences(tokens) if words[1:2] == [":="]}
    definitions, labels, is_type = {}, [], False
    for event, item, _ in tdl.iterparse(file):
        if event in ("BeginEnvironment", "EndEnvironment"):
            is_type = event == "BeginEnvironment" and isinstance(item, tdl.TypeEnvironment)
        elif event in ("TypeDefinition", "TypeAddendum"):
            assert (event == "TypeAddendum") == (item.identifier in definitions), item.identifier
            parents, own = definitions.setdefault(item.identifier, ([], {}))
            parents += map(str, item.supertypes)
            own |= tdl_values(item.conjunction, "")
            if event == "TypeDefinition" and not is_type:
                labels.append(item.identifier)
    entries = []
    for label in labels:
        parents, own = definitions[label]
        uses = {*parents, *own.get("TRIGGER", "").split()}
        values = inherited(label, definitions)
        entries.append(Entry(plain_name(label), values, spans[label], label, uses))
    return Lexicon(text, entries, definitions.keys() - labels, comments)


def tdl_values(term, path):
    """Give the values in a term. Ranges are none, and a list is its words."""
    values = {}
    if isinstance(term, tdl.Conjunction):
        for each in term.terms:
            values |= tdl_values(each, path)
    elif isinstance(term, tdl.ConsList):
        values[path] = " ".join(tdl_values(each, path)[path] for each in term.values())
    elif isinstance(term, tdl.AVM):
        for feature, value in term.features():
            values |= tdl_values(value, f"{path}|{feature}".replace(".", "|").lstrip("|"))
    elif path and not re.fullmatch(r"\*.*\*|string|list", str(term)):
        values[path] = plain_name(str(term)).removesuffix("_value")
    return values


# AVM


def read_avm(text):
    pattern = r"""%[^\r\n]*|"[^"]*"|'[^']*'|[\[\]:=]|[^\s\[\]:=,&]+"""
    tokens, comments = tokens_and_comments(pattern, text, "%")
    classes, found = {}, []
    while tokens:
        first = tokens.pop(0)
        name = tokens.pop(0)[0] if first[0] == "class" else first[0]
        del tokens[:2]
        parents, own, end = avm_matrix(tokens)
        if first[0] == "class":
            classes[name] = parents, own
        else:
            found.append((name, parents, own, (first.start(), end)))
    entries = [
        Entry(name, inherited("", classes | {"": (parents, own)}), span, name, set(parents))
        for name, parents, own, span in found
    ]
    return Lexicon(text, entries, set(classes), comments)


def avm_matrix(tokens):
    """Take a matrix off the list, after its `[`. Give its parents, its values and its end."""
    parents, values = [], {}
    while (token := tokens.pop(0))[0] != "]":
        if tokens[0][0] not in ":=":
            parents.append(token[0])
            continue
        value = tokens[1][0]
        del tokens[:2]
        if value == "[":
            values |= {f"{token[0]}|{path}": v for path, v in avm_matrix(tokens)[1].items()}
        else:
            values[token[0]] = value.strip("\"'")
    return parents, values, token.end()


# TEI

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"


def read_tei(file, text):
    tags, comments = tokens_and_comments(r"<!--.*?-->|<[^>]*>", text, "<!--")
    root = etree.parse(file).getroot()
    classes = {}
    for declaration in root.iterfind(".//{*}fsDecl"):
        values = {}
        for feature in declaration.iterfind("{*}fDecl[@optional='false']"):
            values |= tei_values(feature.find("{*}vRange/*"), feature.get("name"))
        classes[declaration.get("type")] = declaration.get("baseTypes", "").split(), values
    entries = []
    elements = root.xpath("//*[local-name()='entry'] | //*[local-name()='fvLib']/*")
    for element, span in zip(elements, tei_spans(tags), strict=True):
        types = element.xpath("@type | *[local-name()='fs']/@type")
        parents, own = list(types), tei_values(element, "")
        uses = set(parents)
        if target := element.get("corresp"):
            own["@corresp"] = target
            uses.add(target.removeprefix("#"))
        values = inherited("", classes | {"": (parents, own)})
        label = element.get(XML_ID, "")
        name = values.get("form|orth") or element.get("n", label)
        entries.append(Entry(name, values, span, label, uses))
    summaries = [found.span() for found in re.finditer("<extent>.*</extent>", text)]
    return Lexicon(text, entries, set(classes), comments, summaries)


def tei_values(element, path):
    """Give the values in an element. A dictionary's elements are features, as an `f` is."""
    if etree.QName(element).localname in ("vAlt", "vNot"):
        return {}
    if element.find("*") is None:
        value = element.get("value", element.text or "").strip()
        return {path: value} if value else {}
    values = {}
    for child in element.iterfind("*"):
        tag = etree.QName(child).localname
        is_value = tag in ("fs", "symbol", "string")
        inner = path if is_value else f"{path}|{child.get('name', tag)}".lstrip("|")
        values |= tei_values(child, inner)
    return values


def tei_spans(tags):
    depth, in_text = 0, False
    for tag in tags:
        in_text |= tag[0] == "<text>"
        if in_text and re.match(r"</?(fs|entry)\b", tag[0]):
            if not depth:
                start = tag.start()
            depth += -1 if tag[0].startswith("</") else not tag[0].endswith("/>")
            if not depth:
                yield start, tag.end()
