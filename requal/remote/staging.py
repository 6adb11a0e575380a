"""A pull gathers its files beside the store, and moves them in only when it has them all."""

import json
import shutil
import uuid
from collections.abc import Iterable
from itertools import compress
from pathlib import Path

from requal.files import atomic, write_text
from requal.remote.bucket import Bucket
from requal.remote.pushes import Blob, in_parallel
from requal.remote.transfer import Moved


class Staging:
    """Use it under the store's lock. What has been downloaded outlasts a failure, so the next pull resumes."""

    def __init__(self, store_root: Path, bucket: Bucket, pulled: Moved) -> None:
        self._root, self._bucket, self._pulled = store_root, bucket, pulled
        self._folder = store_root / "remote" / "incoming"
        self._plan = self._folder / "moves.json"

    @property
    def is_unfinished(self) -> bool:
        return self._plan.exists()

    def path(self, blob: Blob) -> Path:
        return self._folder / blob.sha256

    def fetch(self, wanted: set[Blob]) -> set[Blob]:
        """Returns those that the remote lacks, or has with other content."""

        def is_here(blob: Blob) -> bool:
            return self.path(blob).exists() and Blob.of(self.path(blob)) == blob

        absent = [blob for blob in wanted if not is_here(blob)]
        whole = in_parallel(lambda blob: self._bucket.download(blob.name, self.path(blob)) and is_here(blob), absent)
        self._pulled.count(list(compress(absent, whole)))
        return set(absent) - set(compress(absent, whole))

    def new_path(self) -> Path:
        return self._folder / uuid.uuid4().hex

    def move_in(self, moves: Iterable[tuple[Path, Path]]) -> None:
        """Make these moves in order. Once the first is made, `finish` makes the rest after a kill."""
        plan, used = [], set()
        for source, target in moves:
            if source in used:  # Two files of the store can have one content.
                with atomic(copy := self.new_path()) as draft:
                    shutil.copyfile(source, draft)
                source = copy
            used.add(source)
            plan.append((source.name, target.relative_to(self._root).as_posix()))
        write_text(self._plan, json.dumps(plan))
        self._move(plan)

    def finish(self) -> None:
        """A plan that was never begun is dropped, as the store may have been written to since."""
        if self.is_unfinished:
            plan = json.loads(self._plan.read_bytes())
            self._move([] if (self._folder / plan[0][0]).exists() else plan)

    def clear(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _move(self, plan: Iterable[tuple[str, str]]) -> None:
        for name, target in plan:
            if (source := self._folder / name).exists():
                (self._root / target).parent.mkdir(parents=True, exist_ok=True)
                source.replace(self._root / target)
        self._plan.unlink()
