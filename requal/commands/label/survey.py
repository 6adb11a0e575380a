"""One reading of the project, with every answer so far. It takes no lock, so it works beside a run."""

from dataclasses import dataclass
from pathlib import Path

from requal.commands.label.outlook import JudgeOutlook, outlooks
from requal.config.policy import Role
from requal.config.project import CONFIG_NAME, Project
from requal.labels.resolution import resolve_labels
from requal.labels.served.intake import new_answers, take_in_answers
from requal.labels.served.work import Workload, read_work
from requal.records.base import Record
from requal.store.history import last_audit
from requal.store.store import Store
from requal.store.tables import FACTS
from requal.store.workspace import Workspace


class CriterionProgress(Record):
    criterion: str
    sampled: int
    labelled: int
    """The sampled items that have a usable label."""
    shared: int
    """The pairs of answers that two labellers gave to one question."""
    agreed: int


class PairAgreement(Record):
    criterion: str
    first: str
    second: str
    shared: int
    agreed: int


@dataclass(frozen=True)
class Survey:
    role: Role
    work: Workload
    criteria: list[CriterionProgress]
    pairs: list[PairAgreement]
    outlooks: list[JudgeOutlook]
    last_run: str | None
    new_answers: int

    @property
    def is_settled(self) -> bool:
        return bool(self.outlooks) and all(outlook.is_settled for outlook in self.outlooks)


def survey(root: Path, role: Role) -> Survey:
    with Workspace(root, scratch=True) as space, space.locked():
        space.db.keep_to_one_thread()  # The labellers must not wait for a core.
        take_in_answers(space)
        resolve_labels(space)
        counts = {row["criterion"]: row for row in space.db.rows("served/label_counts")}
        pairs = [PairAgreement(**row) for row in space.db.rows("served/shared_answers")]
        criteria = [
            CriterionProgress(
                **row,
                shared=sum(pair.shared for pair in pairs if pair.criterion == name),
                agreed=sum(pair.agreed for pair in pairs if pair.criterion == name),
            )
            for name, row in counts.items()
        ]
        audit = last_audit(space.store)
        standing = list(outlooks(space, audit, role, counts))
        last_run = audit.run if audit else None
        return Survey(role, read_work(space), criteria, pairs, standing, last_run, new_answers(space.store))


def fingerprint(project: Project) -> object:
    """What changes when a command or an editor does something that a survey would show."""
    store = Store(project.store_path)
    files = [project.root / CONFIG_NAME, *map(project.path, project.settings.rubrics)]
    edits = [file.stat().st_mtime_ns if file.exists() else None for file in files]
    return store.state(*FACTS.values()), store.last_run_name(), len(list(store.root.glob("runs/*/manifest.*"))), edits
