"""A project as the next run would find it, on a throwaway copy of its store."""

from collections.abc import Iterator
from contextlib import contextmanager

from requal.grading.freezing import freeze
from requal.grading.grading import Grading
from requal.pipeline.inputs import Inputs
from requal.remote.sync import pulled
from requal.store.workspace import Folder, Workspace


@contextmanager
def rehearsal(project: Folder) -> Iterator[Grading]:
    with Workspace(pulled(project), scratch=True) as space:
        inputs = Inputs(space)
        with inputs.stored(), Grading(space, inputs.items) as grading:
            freeze(grading)
            yield grading
