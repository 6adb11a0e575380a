"""The import step: store the labels that requal.yaml names, and resolve them to one for each item."""

from requal.labels.ages import LabelAges, label_ages
from requal.labels.resolution import resolve_labels
from requal.labels.sources import LabelImport


def import_labels(labels: LabelImport) -> LabelAges:
    with labels.space.step("import_labels"):
        labels.commit()
        resolve_labels(labels.space)
    return label_ages(labels.space)
