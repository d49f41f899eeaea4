"""Predict the word forms that new entries lack, from the entries of a hierarchy."""

from functools import cached_property

from lexconv.model import Hierarchy, Node, Pairs, Path
from lexconv.model.inheritance import expand
from lexconv.morphology.columns import form_columns, has_paradigms
from lexconv.morphology.fitting import forms_of
from lexconv.morphology.prediction import Prediction, Predictor

Predictions = dict[Path, Prediction]


class Completer:
    """Learns from the hierarchy's entries when it is first asked."""

    def __init__(self, hierarchy: Hierarchy) -> None:
        self._hierarchy = hierarchy

    @cached_property
    def lexicon(self) -> Hierarchy:
        """Give the hierarchy's full entries."""
        return expand(self._hierarchy)

    @cached_property
    def cells(self) -> list[Path]:
        """List the paths of word forms: those that rules build, and those that look like forms."""
        found = {path for node in self._hierarchy.classes for path in forms_of(node.features)}
        known = self.lexicon.paths()
        if not found.issuperset(known) and has_paradigms(self.lexicon):
            found.update(form_columns(self.lexicon))
        return [path for path in known if path in found]

    @cached_property
    def _predictor(self) -> Predictor:
        return Predictor(self.lexicon, self.cells)

    def predictions(self, entry: Node) -> Predictions:
        """Predict the forms that the entry lacks, and that the words like it have."""
        if all(path in entry.features for path in self.cells):
            return {}
        return self._predictor.predict(entry)


def values_of(predictions: Predictions) -> Pairs:
    return {path: prediction.value for path, prediction in predictions.items()}
