import re
from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from lexconv.errors import LexconvError
from lexconv.model.inheritance import full_entries
from tests.tei.documents import alt, check, declare, entries, f, inner, read, symbol

A, B = symbol("a"), symbol("b")
T = '<fs type="t"/>'
LABEL = '<vLabel name="L"/>'


def type_(name, content="", bases=""):
    return f'<fsDecl type="{name}" baseTypes="{bases}">{content}</fsDecl>'


def misfit(required, given):
    return f'{type_("t", declare("X", required))}<fs type="t">\n{f("X", given)}</fs>'


def refusal(body):
    with pytest.raises(LexconvError) as caught:
        read(body)
    assert list(caught.value.problems) == check(body)
    return [(p.line, p.message) for p in caught.value.problems if p.severity == "error"]


# The fault is on the second line of each.
FAULTS = [
    ('\n<fs feats="#nowhere"/>', "dangling pointer: feats points to #nowhere"),
    ('<fs/><fLib>\n<f name="X" fVal="#gone"/></fLib>', "dangling pointer: fVal"),
    ('\n<fs feats="other.xml#a"/>', "opens no other file"),
    ('<fs xml:id="a"/>\n<fs feats="#a"/>', "cannot point to #a, which is <fs>"),
    ('<fs xml:id="a">\n<f name="X" fVal="#a"/></fs>', "circular fVal: #a"),
    ('\n<fs xml:id="a" copyOf="#a"/>', "circular copyOf"),
    ('<fs xml:id="a"/><fs xml:id="a"/>\n<fs copyOf="#a"/>', "xml:id on lines 1 and 1"),
    (f"{type_('noun')}\n{type_('t', '', 'nuon')}", "undeclared base type nuon of t; did you mean"),
    (f"\n{type_('t', '', 'u')}{type_('u', '', 't')}", "circular base types: t -> u -> t"),
    (f"\n{type_('t', '', 't')}", "circular base types: t -> t"),
    (f"{type_('t')}\n{type_('t')}", "already declared on line 1"),
    (f"{type_('t', declare('X', A))}\n{type_('u', declare('X', B), 't')}", "contradicts.*X is b"),
    (f'{type_("t", declare("X", A))}<fs n="e" type="t">\n{f("X", B)}</fs>', "e: X is b, but.* a"),
    (f'{type_("t", declare("X", alt("a", "b")))}\n<fs type="t">{f("X", "c")}</fs>', "outside"),
    (f"<fs>{f('X', A)}\n{f('X', B)}</fs>", "two values, a and b"),
    (f"<fs>\n{f('X', A + B)}</fs>", "several values"),
    ('<fs><f name="X">\n<note/></f></fs>', "<note> has no meaning"),
    (f"<fs>\n{A}</fs>", "<symbol> inside <fs>"),
    (f"\n<fs>{f('X', A)}stray</fs>", "text directly inside <fs>"),
    ('<fs><f name="X">\n<vColl>a b</vColl></f></fs>', "text directly inside <vColl>"),
    ('<fs><f name="X">\n<symbol value="a"><g/></symbol></f></fs>', "<symbol> must be empty"),
    ("<fs>\n<f/></fs>", "<f> has no name"),
    (f"<fs>\n{f('A|B', A)}</fs>", r"holds \|"),
    ('<fs><f name="X">\n<binary value="yes"/></f></fs>', "not true or false"),
    ('<fs><f name="X"><string>\n<g ref="#a"/></string></f></fs>', "gives no characters"),
    (f'<fs>{f("X", LABEL)}<f name="Y"><vAlt>{A}\n{LABEL}</vAlt></f></fs>', "<vLabel> L joins"),
    ('<fs/>\n<include xmlns="http://www.w3.org/2001/XInclude" href="a.xml"/>', "not followed"),
    ('<fs><f name="X">\n<numeric value="1" max="x"/></f></fs>', 'max="x" .* not a number'),
    (f'<fs n="e">{f("P", inner("Q", A))}\n{f("P", inner("Q", B))}</fs>', r"^e: at P\|Q, one path"),
    (f'<fs n="e"><f name="P"><fs>{f("Q", A)}\n{f("Q", B)}</fs></f></fs>', r"^e: at P\|Q, one"),
    (misfit(A, inner("Y", A)), r"X is \[Y: a\], but type t requires a$"),
    (misfit("<string>a</string>", inner("Y", A)), 'requires "a"'),
    (misfit(inner("Y", A), A), "X is a, but type t requires a structure"),
    (misfit(inner("Y", A), inner("Y", inner("Z", A))), r"X\|Y is \[Z: a\]"),
    (f"<fs/><vAlt><fs/>\n{A}</vAlt>", "<symbol> outside a feature"),
    *((f"<fs/>\n<{tag}><fs/></{tag}>", f"<{tag}> outside") for tag in ("vColl", "vNot", "vMerge")),
    ("<body><entry/>\n<sense/></body>", "<sense> stands outside any entry"),
    ("<fs>\n</f>", "not well-formed XML"),
    (b"<fs>\n\xe4</fs>", "--encoding"),
]


@pytest.mark.parametrize(("body", "message"), FAULTS, ids=[message for _, message in FAULTS])
def test_a_fault_is_named_and_located(body, message):
    [(line, said)] = refusal(body)
    assert re.search(message, said)
    assert line == 2


@pytest.mark.parametrize("data", [b"", b" \n", b"a,b", b'<?xml version="1.0" encoding="no"?><a/>'])
def test_what_is_not_xml(data):
    assert len(refusal(data)) == 1


def test_one_run_finds_faults_of_every_kind():
    body = f"""{type_("t", declare("X", A), "missing")}
        <fs feats="#gone"/>
        <fs type="t">{f("X", B)}</fs>
        <fs><f/></fs>
        {type_("u", "", "u")}"""
    assert [line for line, _ in refusal(body)] == [1, 2, 3, 4, 5]


def test_each_fault_of_one_entry_is_given_with_its_column():
    faulty = ['<binary value="maybe"/>', '<numeric value="x"/>', "<symbol/>", "<note/>"]
    features = (
        f("X", faulty[0]) + f("Y", f"<vAlt>{faulty[1]}{faulty[2]}</vAlt>") + f("Z", faulty[3])
    )
    text = f'<d><!-- <fs> --><?p <a> ?><p n="ä>"><![CDATA[<a>]]></p><fs n="e">{features}</fs></d>'
    problems = check(text.encode())
    assert [(p.line, p.column) for p in problems] == [(1, text.index(x) + 1) for x in faulty]
    assert all(problem.message.startswith("e: ") for problem in problems)


def test_lines_are_right_far_into_a_file():
    body = "<p/>\n" * 70_000 + '<fs>\n<f/>\n</fs>\n<fs>\n<f>\n<fs/></f></fs>\n<fs feats="#a"/>\n'
    assert [line for line, _ in refusal(body)] == [70_002, 70_005, 70_007]


@pytest.mark.parametrize(
    ("range_", "inside", "outside"),
    [
        (alt("a", "b"), A, symbol("c")),
        (alt("a", "b", "c"), alt("a", "b"), alt("a", "d")),
        (alt("a", "b"), f"<vNot>{A}</vNot>", f"<fs>{f('Y', A)}</fs>"),
        (f"<vNot>{A}</vNot>", B, A),
        ("<string/>", "<string>x</string>", '<binary value="true"/>'),
        ("<vNot><string/></vNot>", "<string>x</string>", "<string/>"),
        ('<numeric value="1" max="3"/>', '<numeric value="5/2"/>', '<numeric value="4"/>'),
        ('<fs type="agr"/>', '<fs type="third"/>', '<fs type="t"/>'),
        ('<fs type="agr"/>', "<fs/>", A),
        (f"<fs>{f('Y', alt('a', 'b'))}</fs>", f"<fs>{f('Y', A)}</fs>", f"<fs>{f('Y', 'c')}</fs>"),
        (f'<vColl org="set">{alt("a", "b")}</vColl>', f'<vColl org="set">{B}{A}</vColl>', A),
    ],
)
def test_a_value_outside_an_optional_range_fails_the_check_but_is_read(range_, inside, outside):
    types = type_("agr") + type_("third", "", "agr") + type_("t", declare("X", range_, True))
    good, bad = (f'{types}<fs n="e" type="t">\n{f("X", v)}</fs>' for v in (inside, outside))
    assert check(good) == []
    [problem] = check(bad)
    assert (problem.line, problem.severity) == (2, "error")
    assert "outside the range" in problem.message
    assert [note.severity for note in read(bad).notes] == ["warning"]
    assert entries(bad)["e"] == entries(bad.replace(types, ""))["e"]


def test_a_default_outside_its_range():
    [problem] = check(type_("t", declare("X", alt("a", "b"), True, symbol("c"))))
    assert "the default of X is c, outside the range" in problem.message


def test_a_false_default_outside_its_range_means_that_the_feature_does_not_apply():
    declaration = declare("X", alt("a", "b"), True, '<binary value="false"/>')
    assert entries(f'{type_("t", declaration)}<fs n="e" type="t"/>') == {"e": {"": "t"}}


def test_an_external_entity_or_dtd_is_not_read(tmp_path):
    (tmp_path / "word.txt").write_text("outside")
    (tmp_path / "words.dtd").write_text('<!ENTITY word "outside">')
    word, dtd = (tmp_path / "word.txt").as_uri(), (tmp_path / "words.dtd").as_uri()
    for doctype in (
        f'[<!ENTITY word SYSTEM "{word}">]',
        f'SYSTEM "{dtd}"',
        f'[<!ENTITY % more SYSTEM "{dtd}"> %more;]',
    ):
        for use in ('<fs><f name="X">&word;</f></fs>', '<fs n="&word;"/>'):
            problems = refusal(f"<!DOCTYPE fs {doctype}>{use}".encode())
            assert problems
            assert "outside" not in str(problems)


def doubling_entities():
    declared = "".join(f'<!ENTITY e{n + 1} "&e{n};&e{n};">' for n in range(30))
    return f'<!DOCTYPE fs [<!ENTITY e0 "ha">{declared}]><fs><f name="X">&e30;</f></fs>'.encode()


def chain(link, length):
    return "".join(link.format(this=f"a{n}", next=f"a{n + 1}") for n in range(length))


TWO_POINTERS = '<fs xml:id="{this}"><f name="L" fVal="#{next}"/><f name="R" fVal="#{next}"/></fs>'
TWO_TYPES = type_("{this}", "".join(declare(name, '<fs type="{next}"/>') for name in "LR"))
PAST_A_LIMIT = {
    "entities": doubling_entities(),
    "pointers": chain(TWO_POINTERS, 60) + '<fs xml:id="a60"/>',
    "copied text": f'<string xml:id="s">{"x" * 100_000}</string>' + '<f fVal="#s"/>' * 5000,
    "pointer chain": chain('<fs xml:id="{this}" copyOf="#{next}"/>', 900) + '<fs xml:id="a900"/>',
    "pointer chain from its end": '<fs xml:id="a0"/>'
    + chain('<fs xml:id="{next}" copyOf="#{this}"/>', 900),
    "types": chain(TWO_TYPES, 60) + '<fs type="a0"/>',
    "recursive type": type_("t", declare("X", '<fs type="t"/>')) + '<fs type="t"/>',
    "base types": type_("a0") + chain(type_("{next}", "", "{this}"), 3000),
    "path": '<fs><f name="X">' * 101 + A + "</f></fs>" * 101,
    "elements": '<fs><f name="X">' * 900 + A + "</f></fs>" * 900,
    "more elements": "<p>" * 50_000,
    "negations": "<fs>" + f("X", "<vNot>" * 50 + A + "</vNot>" * 50) + "</fs>",
    "labels": "<fs>" + f("X", '<vLabel name="L">' * 900 + A + "</vLabel>" * 900) + "</fs>",
    "types in sets": type_("t", declare("X", f'<vColl org="set">{inner("Y", T)}</vColl>')) + T,
    "dictionary": "<entry>" + "<sense>" * 900 + "</sense>" * 900 + "</entry>",
    "list": "<fs>" + f("X", f"<vColl>{A * 5000}</vColl>") + "</fs>",
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused(name):
    line, message = refusal(PAST_A_LIMIT[name])[0]
    assert line == 1
    assert "limit" in message


@settings(max_examples=5 * settings().max_examples)
@given(data=st.data())
def test_a_mutated_sample_gives_a_lexicon_or_located_errors(samples, data):
    root = etree.parse(samples / "latin-nouns.xml").getroot()
    elements = st.sampled_from(list(root.iter("{*}*"))[10:])
    for _ in range(data.draw(st.integers(1, 4))):
        one, other = data.draw(elements), data.draw(elements)
        match data.draw(st.sampled_from(["tag", "attributes", "append", "replace", "clear"])):
            case "tag":
                one.tag = other.tag
            case "attributes":
                one.attrib.update(dict(other.attrib))
            case "append":
                one.append(deepcopy(other))
            case "replace":
                one[:] = [deepcopy(other)]
            case "clear":
                one.clear()
    mutated = etree.tostring(root)
    problems = check(mutated)
    assert all(problem.line for problem in problems)
    try:
        assert list(full_entries(read(mutated)))
    except LexconvError as error:
        assert problems or "no entries" in str(error)
