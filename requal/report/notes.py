"""What the reader of a run must know to trust its figures."""

from collections.abc import Iterator
from typing import Any

from requal.grading.grading import Grading
from requal.ingest.departures import departure_notes
from requal.report.label_notes import label_notes
from requal.wording import counted


def run_notes(grading: Grading, items: dict[str, Any], labels: dict[str, Any]) -> Iterator[str]:
    """`items` and `labels` are the rows of item_overview.sql and label_overview.sql."""
    if labels["n_departed"]:
        yield from departure_notes(grading.space)
    yield from label_notes(grading.space)
    if labels["n_set_aside"]:
        yield f"Model labels on {counted(labels['n_set_aside'], 'item')} are set aside, as there are better ones."
    if labels["n_reviews"]:
        yield f"The figures leave out {counted(labels['n_reviews'], 'review')} made with the judge's verdict on show."
    if labels["n_arrived"]:
        yield f"{counted(labels['n_arrived'], 'item')} arrived after the last sample; the next round draws from them."
    if items["n_unsealed"]:
        yield f"An acceptance source holds {counted(items['n_unsealed'], 'item')} that another split got first."
    if grading.space.project.settings.high_risk and not items["n_high_risk"]:
        yield "No item matches high_risk. Check its value against the data."


def run_background(items: dict[str, Any], labels: dict[str, Any]) -> Iterator[str]:
    """The notes that call for no action."""
    if items["synthetic"]:
        yield "The data is synthetic, so it says nothing of how these judges do on real traffic."
    if labels["n_development"]:
        held = counted(labels["n_development"], "label")
        yield f'The figures are from the qualification split. "requal try" and "requal tune" use the other {held}.'
