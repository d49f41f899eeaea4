import pytest

import lexconv
from lexconv.errors import LexconvError
from lexconv.formats.tdl.grammar import constraints, entries, hierarchy
from lexconv.model.inheritance import full_entries

LONG = 3000


def test_a_long_line_of_supertypes_in_either_order(grammar_file, faults):
    line = [f"t{n} := t{n + 1}." for n in range(LONG)] + [f"t{LONG} := *top* & [ F x ]."]
    for types in (line, line[::-1]):
        file = grammar_file("\n".join(types), "e := t0.")
        assert faults(file) == []
        assert next(full_entries(lexconv.read(file, expand=True)))["F"].text == "x"


def test_a_long_cycle_gives_a_short_message(grammar_file, faults):
    for body in ("t{1}", "*top* & [ F{0} t{1} ]"):
        types = (f"t{n} := {body.format(n, (n + 1) % LONG)}." for n in range(LONG))
        [problem] = faults(grammar_file("\n".join(types)))
        assert "cycle" in problem.message and len(problem.message) < 400


def test_deep_types_are_valid_but_do_not_expand(grammar_file, faults):
    types = [f"t{n} := *top* & [ F{n} t{n + 1} ]." for n in range(LONG)]
    file = grammar_file("\n".join([*types, f"t{LONG} := *top*."]), "e := t0.")
    assert faults(file) == []
    with pytest.raises(LexconvError, match=r"grammar.tdl:\d+:1: e: .* deeper than the limit"):
        lexconv.read(file, expand=True)


def test_exponential_types_are_valid_but_do_not_expand(grammar_file, faults):
    types = [f"t{n} := *top* & [ L{n} t{n + 1}, R{n} t{n + 1} ]." for n in range(60)]
    file = grammar_file("\n".join([*types, "t60 := *top*."]), "e := t0.")
    assert faults(file) == []
    with pytest.raises(LexconvError, match=r"grammar.tdl:\d+:1: e: .* 50,000 nodes"):
        lexconv.read(file, expand=True)


def test_a_long_list_and_a_long_path(grammar_file, faults):
    instances = f"e := a & [ F < {', '.join('x' * LONG)} > ]. f := a & [ F{'.REST' * LONG} x ]."
    [problem] = faults(grammar_file("a := *top* & [ F list ].", instances))
    assert problem.message.startswith("f: clash") and len(problem.message) < 600


def test_a_meet_that_would_recur_for_ever(grammar_file, faults):
    types = "p := *top*. q := *top* & [ NEXT *top* ]. step := p & q & [ NEXT p & q ]."
    [problem] = faults(grammar_file(types))
    assert "infinite at NEXT" in problem.message


def test_many_runaway_entries_stop_the_check(grammar_file, faults):
    types = [f"t{n} := *top* & [ L{n} t{n + 1}, R{n} t{n + 1} ]." for n in range(20)]
    # Stating anything inside a type spells it out, so these double at each step.
    types += ["t20 := *top*. u20 := t20. u19 := t19 & [ L19 u20 ]."]
    types += [
        f"u{n} := t{n} & [ L{n} u{n + 1} & [ L{n + 1} [ ] ], R{n} u{n + 1} & [ L{n + 1} [ ] ] ]."
        for n in range(19)
    ]
    assert ["50,000 nodes" in p.message for p in faults(grammar_file("\n".join(types)))] == [True]
    instances = [
        f"e{n} := cons & [ FIRST < {', '.join(['u7 & [ L7 *top* ]'] * (20 + n))} > ]."
        for n in range(50)
    ]
    problems = faults(grammar_file("\n".join(types), "\n".join(instances)))
    assert len(problems) <= 20 and "nothing more is checked" in problems[-1].message


def test_the_total_size_of_the_types_is_limited(grammar_file, faults, monkeypatch):
    monkeypatch.setattr(constraints, "MAX_TOTAL_NODES", 1000)
    types = [f"t{n + 1} := t{n} & [ F{n} x ]." for n in range(200)]
    [problem] = faults(grammar_file("\n".join(["t0 := *top*.", *types])))
    assert problem.line and "limit of 1,000" in problem.message


def test_the_number_of_types_is_limited_but_not_of_values(grammar_file, faults, monkeypatch):
    monkeypatch.setattr(hierarchy, "MAX_TYPES", 100)
    assert faults(grammar_file(" ".join(f"t{n} := v." for n in range(200)))) == []
    [problem] = faults(grammar_file(" ".join(f"t{n} := x & y." for n in range(200))))
    assert "limit of 100" in problem.message


def test_exponentially_many_glbs_give_a_warning(grammar_file, faults):
    size = range(30)
    types = [f"a{n} := *top*." for n in size]
    types += [f"b{n} := {' & '.join(f'a{m}' for m in size if m != n)}." for n in size]
    [problem] = faults(grammar_file("\n".join(types)))
    assert problem.severity == "warning" and "65,535" in problem.message


def test_the_size_of_an_expanded_lexicon_is_limited(sample, monkeypatch):
    monkeypatch.setattr(entries, "MAX_EXPANDED_PAIRS", 500)
    with pytest.raises(LexconvError, match=r"lexicon.tdl:\d+.*limit of 500 pairs"):
        lexconv.read(sample / "ace/config.tdl", expand=True)
