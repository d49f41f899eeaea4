"""Keep remarks out of the classes, and divide a dictionary by its grammar."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from lexconv.induction import induce
from lexconv.induction.settings import Progress, Settings
from lexconv.model import Hierarchy, Path
from lexconv.model.patterns import matching

#: A label that fewer of the entries have is a slip or an exception, and divides nothing.
_LEAST_SHARE = 0.01


def with_whole_forms(
    lexicon: Hierarchy, settings: Settings, progress: Progress | None = None
) -> Hierarchy:
    """Induce classes over a flat lexicon as it stands. Only a dictionary's grammar defines any."""
    if not lexicon.dictionary:
        return induce(lexicon, settings, progress)
    settings = with_remarks_local(settings, lexicon, ())
    found = induce(lexicon, with_labels_first(settings, lexicon), progress)
    return found if settings.reviewed else _without_leftovers(found)


def with_labels_first(settings: Settings, lexicon: Hierarchy) -> Settings:
    """Split on a dictionary's grammatical labels, though one pair alone would pay for no class."""
    if not lexicon.dictionary:
        return settings
    patterns = lexicon.dictionary.classifiers
    bearers = Counter(path for entry in lexicon.entries for path in entry.features)
    least = _LEAST_SHARE * len(lexicon.entries)
    known = [p for p in lexicon.paths() if bearers[p] >= least and p not in settings.required_local]
    given = (*settings.prefer, *settings.defer, *settings.local)
    steered = {path for pattern in given for path in matching(pattern, known)}
    named = dict.fromkeys(path for pattern in patterns for path in matching(pattern, known))
    return replace(settings, prefer=(*settings.prefer, *(p for p in named if p not in steered)))


def with_remarks_local(settings: Settings, lexicon: Hierarchy, cells: Sequence[Path]) -> Settings:
    """Keep the remarks in the entries, unless --prefer names them."""
    from lexconv.morphology.columns import remark_columns

    known = lexicon.paths()
    preferred = {path for pattern in settings.prefer for path in matching(pattern, known)}
    remarks = remark_columns(lexicon, cells) - preferred
    return replace(settings, required_local=settings.required_local | remarks)


def _without_leftovers(hierarchy: Hierarchy) -> Hierarchy:
    """Drop each lowest class that states nothing, and only holds the words that lack a label."""
    kept = []
    homes: dict[str, tuple[str, ...]] = {}
    parents: set[str] = set()
    for node in reversed(hierarchy.classes):
        if node.features or node.name in parents or len(node.parents) != 1:
            kept.append(node)
            parents.update(node.parents)
        else:
            homes[node.name] = node.parents
    entries = []
    for entry in hierarchy.entries:
        home = entry.parents
        while home[0] in homes:
            home = homes[home[0]]
        entries.append(entry.stating(entry.features, home))
    return hierarchy.with_nodes(kept[::-1], entries)
