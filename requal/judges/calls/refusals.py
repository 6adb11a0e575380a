"""The parameters that a model has refused. They are kept in the store, so that later runs do not send them."""

from requal.config.judges import ModelJudge
from requal.config.project import Project
from requal.files import write_text
from requal.hashing import digest


class Refusals:
    def __init__(self, project: Project, judge: ModelJudge) -> None:
        self._folder = project.store_path / "refused"
        self._model = digest(judge.type, judge.base_url, judge.model, judge.params, judge.version)
        self.names = frozenset(path.suffix[1:] for path in self._folder.glob(f"{self._model}.*"))

    def add(self, names: frozenset[str]) -> None:
        if names <= self.names:
            return
        # A file for each, so that two processes cannot undo each other's write.
        for name in names - self.names:
            write_text(self._folder / f"{self._model}.{name}", "")
        self.names |= names
