import re
import shutil
import subprocess
from typing import get_args

import pytest
from hypothesis import given

import lexconv
from lexconv.formats import latex
from lexconv.formats.common.options import Options
from lexconv.model import MAX_DEPTH, Group, Hierarchy, Leaf, Node
from lexconv.model.values import (
    EMPTY_LIST,
    EMPTY_NODE,
    OPEN_LIST,
    GroupKind,
    LeafKind,
    atom,
    string,
)
from tests.strategies import AWKWARD, lexica, lexicon_of

A, B = atom("a"), atom("b")
LOOKS_LIKE_TEX = [
    *[r"\typeout{ran}", r"\end{document}", "^^5crelax", "}{", "$x$", "a&b", "~", "50%", "#1"],
    *["[1ex]", "(a)", "*", "!", "!`", "?`", "``q''", "--", "---", "<<", ">>", ",,", "a_b", "\\\\"],
]
#: Everything that the writer may put between \begin{document} and \end{document}.
COMMANDS = {
    *["LARGE", "par", "section", "named", "fitted", "avm", "type", "tag", "textnormal", "ldots"],
    *["wedge", "vee", "neg", "sim", "symbol", "kern", "fbox", "tiny", "footnotesize", "allowbreak"],
    *["textbackslash", "textbraceleft", "textbraceright", "textless", "textgreater", "textbar"],
    *["textasciicircum", "textasciitilde", "textasciigrave", "textquotesingle", "textquotedbl"],
    *["textvisiblespace", "small"],
}


def body(hierarchy):
    text = latex.write(hierarchy, Options()).decode()
    return text.split("\\begin{document}", 1)[1].removesuffix("\\end{document}\n")


def matrices(pairs):
    found = re.findall(r"\\avm\{\n(.*?)\n\}\}", body(lexicon_of([("e", pairs)])), re.DOTALL)
    return [" ".join(matrix.split()) for matrix in found]


def list_of(items, path="L"):
    pairs = {path + "|REST" * n + "|FIRST": item for n, item in enumerate(items)}
    return pairs | {path + "|REST" * len(items): EMPTY_LIST}


def everywhere(words):
    """Each word as a class, an entry, a feature, a type, an atom, a string and an item."""
    classes = [Node("root", (), {}), *(Node(word, ("root",), {}) for word in dict.fromkeys(words))]
    entries = [
        Node(w, (w,), {"X": atom(w), w: string(w), "T": atom(w), "T|Y": A, **list_of([w, w])})
        for w in words
    ]
    return Hierarchy(classes, entries)


def compile_to_text(hierarchy, engine, folder):
    if not all(map(shutil.which, (engine, "pdftotext", "kpsewhich"))):
        pytest.skip(f"{engine} or pdftotext is not on PATH")
    if subprocess.run(["kpsewhich", "langsci-avm.sty"], capture_output=True).returncode:
        pytest.skip("langsci-avm is not installed")
    (folder / "out.tex").write_bytes(latex.write(hierarchy, Options(title="50% of $_")))
    command = [engine, "-interaction=batchmode", "-halt-on-error", "-no-shell-escape", "out.tex"]
    status = subprocess.run(command, cwd=folder, capture_output=True, timeout=300).returncode
    log = (folder / "out.log").read_text(errors="replace")
    assert status == 0, log[-2000:]
    assert not re.findall(r"^(?:ran|Missing character.*|Overfull \\vbox.*)$", log, re.MULTILINE)
    command = ["pdftotext", "-raw", "out.pdf", "-"]
    return subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout.decode()


@pytest.mark.parametrize(
    ("pairs", "expected"),
    [
        ({"": atom("noun"), "NAT": "+"}, r"[ \type*{\type{noun}} \\ NAT & $+$ ]"),
        ({"SYN|LOC|MAJ": A}, r"[ SYN$|$LOC$|$MAJ & a ]"),
        ({"H|X": A, "H|Y": string("b")}, r"[ H & [ X & a \\ Y & \textnormal{``b''} ] ]"),
        ({"A": A, "B": Leaf("same", "A")}, r"[ A & \tag{1} \type{a} \\ B & \tag{1} ]"),
        (list_of([A, B]), r"[ L & < \type{a}, \type{b} > ]"),
        ({"L|FIRST": A, "L|REST": OPEN_LIST}, r"[ L & < \type{a}, \ldots{} > ]"),
        ({"L|FIRST": A, "L|REST": B}, r"[ L & < \type{a} > \+ \type{b} ]"),
        ({"L|REST": EMPTY_LIST}, r"[ L$|$REST & < > ]"),
        ({"X": Group("alt", (A, B))}, r"[ X & ( \type{a} $\vee$ \type{b} ) ]"),
    ],
)
def test_matrices(pairs, expected):
    assert matrices(pairs) == [expected]


def test_a_class_is_headed_by_its_parents():
    classes = [Node("r", (), {}), Node("s", ("r",), {}), Node("t", ("r", "s"), {"X": A})]
    text = body(Hierarchy(classes, [Node("e", ("t",), {})]))
    assert "\\named{t}{1 entry: e}" in text
    assert r"\type*{\type{r} $\wedge$ \type{s}}" in text


@given(lexica)
def test_text_never_becomes_a_command(lexicon):
    for text in (body(lexicon), body(everywhere(LOOKS_LIKE_TEX))):
        assert {name for name in re.findall(r"\\(?:([a-zA-Z]+)|.)", text) if name} <= COMMANDS
        bare = re.sub(r"\\.|%\n", "", text)
        assert not set("%#^~_") & set(bare)
        assert bare.count("{") == bare.count("}")


@pytest.mark.parametrize("engine", ["pdflatex", "xelatex", "lualatex"])
def test_awkward_text_is_printed_as_typed(engine, tmp_path):
    words = [*LOOKS_LIKE_TEX, *AWKWARD, "\0", "\u202e", "\ufffd", "ǃ˥˩", "ŋ̊", "слово", "שם"]
    printed = compile_to_text(everywhere(words), engine, tmp_path)
    assert [word for word in LOOKS_LIKE_TEX if printed.count(word) < 6] == []
    assert "U+202E" in printed
    assert "ʃ" in printed or "U+0283" in printed


def test_every_kind_of_value_and_great_sizes_compile(tmp_path):
    values = [
        *(Leaf(kind, "x") for kind in get_args(LeafKind) if kind != "same"),
        *(Group(kind, members) for kind in get_args(GroupKind) for members in [(), (A, "b c")]),
        *(EMPTY_NODE, OPEN_LIST, Group("structure", (A,))),
    ]
    nested = atom("innermost")
    for _ in range(16):
        nested = Group("set", (nested, A))
    rows = {
        "kinds": {f"K{n}": value for n, value in enumerate(values)},
        "kinds as types": {p: v for n, v in enumerate(values) for p in (f"K{n}", f"K{n}|X")},
        "cycle": {"A|B": Leaf("same", "A"), "C": Leaf("same", "")},
        "wide": {f"S|F{n}": f"cell{n}" for n in range(500)},
        "deep": {"D|" * n + "X": f"level{n}" for n in range(MAX_DEPTH)},
        "list": list_of([f"item{n}" for n in range(MAX_DEPTH - 2)]),
        "set": {"S": Group("set", tuple(f"member{n}" for n in range(300))), "N": nested},
        "long " * 100: {"f" * 5000: "v" * 20_000 + " lastword"},
    }
    printed = compile_to_text(lexicon_of(rows.items()), "pdflatex", tmp_path)
    counts = {"cell": 500, "level": MAX_DEPTH, "item": MAX_DEPTH - 2, "member": 300}
    assert {word: len(set(re.findall(rf"{word}\d+", printed))) for word in counts} == counts
    assert "innermost" in printed
    assert "lastword" in printed


def test_a_sample_compiles(samples, tmp_path):
    printed = compile_to_text(lexconv.read(samples / "latin-nouns.xml"), "xelatex", tmp_path)
    assert "second-neuter" in printed
    assert "templum" in printed


@pytest.mark.parametrize("suffix", ["tex", "dot"])
def test_the_non_joiner_of_persian_stays(tmp_path, suffix):
    word = "می\u200cروم"
    lexconv.write(everywhere([word]), tmp_path / f"t.{suffix}")
    text = (tmp_path / f"t.{suffix}").read_text()
    assert word in text and "U+200C" not in text and "\ufffd" not in text
