"""What has become of the labels that no figure shows."""

from collections.abc import Iterator

from requal.config.project import Project
from requal.errors import quoted
from requal.ingest.recorded import readings
from requal.labels.saved_rows import saved_rows
from requal.readers.names import loose
from requal.store.workspace import Workspace
from requal.wording import counted


def label_notes(space: Workspace) -> Iterator[str]:
    for judge in _own_labellers(space.project):
        yield f"{judge} reads its verdicts from the column of the labels, so its figures say nothing of any judge."
    if overturned := saved_rows(space, "labels/overturned")[0]["n_items"]:
        yield (
            f"{counted(overturned, 'label')} went from a failure to a pass after a judge had passed the item. "
            "If its verdict was the reason, the figures flatter it: put them back, and have a second person label them."
        )
    for row in space.db.rows("labels/orphaned"):
        yield (
            f"The labels of {counted(row['n_items'], 'item')} no longer count, as no rubric has the criterion "
            f"{quoted(row['criterion'])}. If it was only renamed, give it that id again."
        )


def _own_labellers(project: Project) -> list[str]:
    """The recorded judges that are set against themselves."""
    files = {source.path for source in project.settings.sources}
    columns = {loose(name) for each in project.settings.labels if each.path in files for name in each.columns.label}
    return sorted({reading.judge.name for reading in readings(project) if loose(reading.column) in columns})
