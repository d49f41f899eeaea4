"""Make small lexica as people type them, with comments, uneven layout and references."""

from itertools import count

KINDS = {"noun": ("s", "masc"), "verb": ("en", "fem"), "name": ("es", "neut")}

TDL_DECLARATIONS = [
    "string := *top*.",
    "list := *top*.",
    "null := list.",
    "cons := list & [ FIRST *top*, REST list ].",
    "agreement := *top* & [ GEN *top* ].",
    "word := *top* & [ STEM list, POS *top*, AGR agreement,\n"
    "  PL string, GLOSS string, TRIGGER string ].",
]


class Typist:
    """Makes the choices for one file. No two words or comments are the same."""

    def __init__(self, random):
        self.random = random
        self._numbers = count(1)
        self._words = {"nil", "fem"}

    def chance(self, probability):
        return self.random.random() < probability

    def word(self):
        letters = ("bdfgklmnprt", "aeiouä", "bdgklmprt")
        while (word := "".join(map(self.random.choice, letters))) in self._words:
            continue
        self._words.add(word)
        return word

    def comment(self, pattern, probability=0.3):
        remark = self.random.choice(["check", "Jo's [old] one.", 'see "x": <y>', "größer"])
        text = f"{remark} {next(self._numbers)}".replace("<y>", "y" if "<" in pattern else "<y>")
        return pattern.format(text) if self.chance(probability) else ""

    def joined(self, parts, separator, comment):
        """Lay an entry's parts out on one line or on several, with comments between them."""
        gap = self.random.choice([" ", "  ", "\n  ", "\n    ", "\n\t"])
        text = parts[0]
        for part in parts[1:]:
            text += separator + (self.comment(f" {comment}\n   ", 0.12) or gap) + part
        return text

    def listed(self, entries, comment):
        """Put comments above and after entries, and uneven space between them."""
        text = ""
        for entry in entries:
            text += self.comment(f"{comment}\n") + entry
            text += self.comment(f"  {comment}\n", 0.2) or self.random.choice(["\n", " \n", "\n\n"])
        return text

    def rows(self, homographs=True):
        """Give each entry's name and cells."""
        rows = []
        for _ in range(self.random.randint(5, 9)):
            word, kind = self.word(), self.random.choice(list(KINDS))
            ending, gender = KINDS[kind]
            cells = {"POS": kind, "AGR|GEN": gender, "SG": word, "PL": word + ending}
            if self.chance(0.15):
                cells["PL"] = self.word() + "im"
            if self.chance(0.5):
                cells["GLOSS"] = f"a {self.word()}"
            is_homograph = homographs and rows and self.chance(0.15)
            rows.append((self.random.choice(rows)[0] if is_homograph else word, cells))
        return rows


def datr(typist):
    is_spaced, entries, nodes = typist.chance(0.6), [], []
    classes = ['WORD:\n  <cat> == word\n  <sg> == "<root>".']
    for kind, (ending, gender) in KINDS.items():
        parts = [f"{kind.upper()}:", "<> == WORD", f"<pos> == {kind}", f"<agr gen> == {gender}"]
        if typist.chance(0.4):
            parts.append(f"<cat> == {kind[:2]}")
        if is_spaced:
            parts.append(f'<pl> == "<root>" {ending}')
        classes.append(typist.joined(parts, "", "% {}") + ".")
    for name, cells in typist.rows(homographs=False):
        parent = (
            typist.random.choice(nodes) if nodes and typist.chance(0.15) else cells["POS"].upper()
        )
        parts = [f"<> == {parent}", f"<root> == {name}"]
        if not (is_spaced and cells["PL"].startswith(name)):
            parts.append(f"<pl> == {cells['PL']}")
        if "GLOSS" in cells:
            parts.append(f"<gloss> == {cells['GLOSS']}")
        if nodes and typist.chance(0.2):
            other = typist.random.choice(nodes)
            parts.append(
                typist.random.choice([f'<see> == "{other}:<sg>"', f"<see> == {other}:<pos>"])
            )
        if typist.chance(0.3):
            typist.random.shuffle(parts)
        nodes.append(name.capitalize())
        entries.append(
            typist.joined([f"{nodes[-1]}:", *parts], "", "% {}")
            + typist.random.choice([".", " .", "\n."])
        )
    shown = (
        "<pos> <agr gen> <sg> <pl>"
        + " <gloss>" * typist.chance(0.3)
        + " <see>" * typist.chance(0.5)
    )
    directives = [f"#hide WORD {' '.join(KINDS).upper()}.", f"#show {shown}."]
    parts = (
        [*directives, *classes, *entries]
        if typist.chance(0.3)
        else [*classes, *entries, *directives]
    )
    return typist.listed(parts, "% {}")


def tdl(typist):
    has_classes, entries, names = typist.chance(0.5), [], []
    for name, cells in typist.rows(homographs=False):
        parts = [f'STEM < "{name}" >', f'PL "{cells["PL"]}"']
        if not has_classes:
            parts.append(
                typist.random.choice(["AGR.GEN {}", "AGR [ GEN {} ]"]).format(cells["AGR|GEN"])
            )
        if "GLOSS" in cells:
            parts.append(f'GLOSS "{cells["GLOSS"]}"')
        if names and typist.chance(0.2):
            parts.append(f'TRIGGER "{typist.random.choice(names)}"')
        names.append(name)
        head = typist.joined([f"{name} := {cells['POS']}-lex &", "["], "", "; {}")
        entries.append(f"{head} {typist.joined(parts, ',', '; {}')} ].")
    text = typist.comment("#| {} |#\n") + typist.listed(entries, "; {}")
    if not has_classes:
        return text
    classes = [
        f"{kind}-lex := word & [ POS {kind}, AGR.GEN {gender} ]."
        for kind, (_, gender) in KINDS.items()
    ]
    values = [f"{name} := *top*." for kind in KINDS for name in (kind, KINDS[kind][1])]
    types = typist.listed([*TDL_DECLARATIONS, *values, *classes], "; {}")
    return f":begin :type.\n{types}:end :type.\n:begin :instance.\n{text}:end :instance.\n"


def avm(typist):
    has_classes, definitions = typist.chance(0.6), []
    for kind, (_, gender) in KINDS.items() if has_classes else ():
        definitions.append(f"class {kind}-word: [ POS: {kind}  AGR|GEN: {gender} ]")
    for name, cells in typist.rows():
        parts = [f'SG: "{cells["SG"]}"', f"PL = {cells['PL']}"]
        if has_classes:
            parts[0] = f"{cells['POS']}-word {parts[0]}"
        else:
            gender = typist.random.choice(["AGR|GEN: {}", "AGR: [GEN: {}]"]).format(
                cells["AGR|GEN"]
            )
            parts += [f"POS: {cells['POS']}", gender]
        if "GLOSS" in cells:
            parts.append(f"GLOSS: '{cells['GLOSS']}'")
        separator = typist.random.choice(["", ","])
        definitions.append(f"{name}: [ {typist.joined(parts, separator, '% {}')} ]")
    return typist.listed(definitions, "% {}")


def dictionary(typist):
    entries = []
    for name, cells in typist.rows():
        grammar = f"<pos>{cells['POS']}</pos> <gen>{cells['AGR|GEN']}</gen>"
        parts = [f"<form><orth>{name}</orth><pron>{cells['SG']}</pron></form>"]
        parts.append(f"<gramGrp>{grammar}</gramGrp>")
        if "GLOSS" in cells:
            parts.append(f"<sense><def>{cells['GLOSS']}</def></sense>")
        entries.append(typist.joined(["<entry>", *parts, "</entry>"], "", "<!-- {} -->"))
    return tei_document("", typist.listed(entries, "<!-- {} -->"))


def tei_document(header, body):
    return (
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0">\n<teiHeader>{header}</teiHeader>\n'
        f"<text><body>\n{body}</body></text>\n</TEI>\n"
    )


def tei(typist):
    if typist.chance(0.3):
        return dictionary(typist)
    has_classes, has_ids = typist.chance(0.5), typist.chance(0.5)
    declarations, entries, names = [], [], []
    for kind in KINDS if has_classes else ():
        feature = (
            f'<fDecl name="POS" optional="false"><vRange><symbol value="{kind}"/></vRange></fDecl>'
        )
        declarations.append(f'<fsDecl type="{kind}-word">{feature}</fsDecl>')
    for name, cells in typist.rows(homographs=not has_ids):
        attributes = f'xml:id="{name}"' if has_ids else f"n='{name}'"
        if has_ids and names and typist.chance(0.25):
            attributes += f' corresp="#{typist.random.choice(names)}"'
        names.append(name)
        gender = f'<f name="GEN"><symbol value="{cells["AGR|GEN"]}" /></f>'
        parts = [
            f'<f name="{path}"><string>{cells[path]}</string></f>'
            for path in ("SG", "PL", "GLOSS")
            if path in cells
        ]
        parts.append(f"<f name='AGR'><fs>{gender}</fs></f>")
        if has_classes:
            attributes += f' type="{cells["POS"]}-word"'
        else:
            parts.append(f'<f name="POS"><symbol value="{cells["POS"]}"/></f>')
        entries.append(typist.joined([f"<fs {attributes}>", *parts, "</fs>"], "", "<!-- {} -->"))
    declared, body = (typist.listed(each, "<!-- {} -->") for each in (declarations, entries))
    header = f"<encodingDesc><fsdDecl>\n{declared}</fsdDecl></encodingDesc>" if has_classes else ""
    return tei_document(header, f"<fvLib>\n{body}</fvLib>")


TYPED = {"dtr": datr, "tdl": tdl, "avm": avm, "xml": tei}
