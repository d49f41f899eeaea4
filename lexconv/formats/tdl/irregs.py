"""Writes irregs.tab for a grammar, from a table whose headers are its inflectional rules."""

from collections.abc import Collection

from lexconv.errors import LexconvError, Problem, raise_errors, suggestion
from lexconv.formats import Format
from lexconv.formats.common.options import Options
from lexconv.formats.tdl.grammar import named_grammar
from lexconv.formats.tdl.grammar.irregular_forms import rule_affixes, rule_suffix
from lexconv.formats.tdl.syntax.affix_patterns import can_be_listed, irregs_text, lowered
from lexconv.model import Hierarchy, Path
from lexconv.morphology.columns import forms_in


def write(lexicon: Hierarchy, options: Options) -> bytes:
    """List the forms that the rules' patterns do not make of the entries' names."""
    if not (grammar := named_grammar(options)):
        raise LexconvError("--to irregs needs the grammar's rules; name it with --grammar")
    suffix = rule_suffix(grammar)
    affixes = {
        name.removesuffix(suffix): affix
        for name, affix in rule_affixes(grammar).items()
        if name.endswith(suffix)
    }
    rules = _rules_of_columns(lexicon, affixes, suffix, options)
    # Homographs share their lines, and one that is listed hides the other's regular form.
    found: dict[tuple[str, str], list[str]] = {}
    problems = []
    for entry in lexicon.entries:
        for path, value in entry.features.items():
            stem, forms = lowered(entry.name), [lowered(form.strip()) for form in forms_in(value)]
            found.setdefault((stem, rules[path]), []).extend(forms)
            if not forms or affixes[rules[path]].makes_needless(stem, forms):
                continue
            for word in (word for word in (stem, *forms) if not can_be_listed(word)):
                message = f"irregs.tab cannot hold {word!r}: it takes single words, without quotes"
                problems.append(Problem(message, entry.file, entry.line))
    raise_errors(list(dict.fromkeys(problems)))
    lines = []
    for (stem, rule), forms in found.items():
        if not affixes[rule].makes_needless(stem, forms):
            lines += [(form, rule, stem) for form in dict.fromkeys(forms)]
    return irregs_text(lines).encode()


def _rules_of_columns(
    lexicon: Hierarchy, known: Collection[str], suffix: str, options: Options
) -> dict[Path, str]:
    """A header may name its rule with the suffix that the configuration appends, or without."""
    rules, problems = {}, []
    for path in lexicon.paths():
        name = rules[path] = (
            path.lower() if path.lower() in known else path.lower().removesuffix(suffix)
        )
        if name not in known:
            file = next(entry.file for entry in lexicon.entries if path in entry.features)
            first_row = min(entry.line for entry in lexicon.entries if entry.file == file)
            message = f"the header {path} names no rule of the grammar{suggestion(name, known)}"
            problems.append(Problem(message, file, options.header_row or max(first_row - 1, 1)))
    raise_errors(problems)
    return rules


FORMAT = Format("irregs", "entries", write=write, takes_rules=True)
