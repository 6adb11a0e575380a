"""A project's sources and label files, checked as a whole before any of it is stored."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from requal.ingest.items import Ingest
from requal.labels.resolution import resolve_labels
from requal.labels.served.intake import take_in_answers
from requal.labels.sources import LabelImport
from requal.store.tables import FACTS
from requal.store.workspace import Workspace


class Inputs:
    def __init__(self, space: Workspace) -> None:
        self.space, self.items = space, Ingest(space)
        self.labels = LabelImport(space, [file.key for file in self.items.files])

    @contextmanager
    def checked(self, also: Callable[[], object] = lambda: None) -> Iterator[None]:
        """Stage everything (`also` is a further check), and only then take the lock, which makes the store."""
        space = self.space
        before = space.store.state(*FACTS.values())
        self._stage(also)
        with space.locked():
            take_in_answers(space)
            if space.store.state(*FACTS.values()) != before:
                self._stage(also)
            yield

    @contextmanager
    def stored(self, also: Callable[[], object] = lambda: None) -> Iterator[None]:
        """For commands that run no flow: the lock is held, the store is up to date and labels are resolved."""
        with self.checked(also):
            self.items.commit()
            self.labels.commit()
            resolve_labels(self.space)
            yield

    def _stage(self, also: Callable[[], object]) -> None:
        self.space.store.attach(self.space.db)
        self.items.stage()
        self.labels.stage()
        also()
