"""Writes a hierarchy's sound rules, each with examples from the lexicon and its exceptions."""

from lexconv.errors import LexconvError
from lexconv.formats import Format
from lexconv.formats.common.options import Options
from lexconv.formats.common.sound_notation import phonology_text
from lexconv.model import Hierarchy
from lexconv.model.sound_rules import Rewrite, SoundRule
from lexconv.morphology.rule_uses import example_text, examples, exceptions

_MOST_NAMED = 5


def write(hierarchy: Hierarchy, options: Options) -> bytes:
    """Write the rules so that --rules reads them back."""
    found = [phonology for phonology in hierarchy.phonologies() if phonology.rules]
    if not found:
        return b"% No sound rules were found.\n"
    if found[1:]:
        raise LexconvError("the inputs have different sound rules, and a .rules file holds one set")
    [phonology] = found
    shown, escaping = examples(hierarchy, phonology), exceptions(hierarchy, phonology)

    def note(item: SoundRule | Rewrite) -> str:
        if isinstance(item, SoundRule):
            return _about_exceptions(escaping[item])
        if item not in shown:
            return "no example"
        return f"{example_text(shown[item])} -> {phonology.spell(shown[item])}"

    return phonology_text(phonology, note).encode()


def _about_exceptions(names: list[str]) -> str:
    count = "1 exception" if len(names) == 1 else f"{len(names):,} exceptions"
    more = ", ..." if names[_MOST_NAMED:] else ""
    return f"{count}: {', '.join(names[:_MOST_NAMED])}{more}" if names else count


FORMAT = Format("rules", "defaults", write=write, has_rules=True)
