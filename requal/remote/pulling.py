"""Bringing the store up to the remote's last push, without losing what this machine has yet to push."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from requal.config.project import Project
from requal.errors import InputError, quoted
from requal.files import atomic, write_text
from requal.remote.bucket import Bucket
from requal.remote.calls import shared_calls
from requal.remote.merging import Fork, answered_twice, merged_parts
from requal.remote.pushes import PART, Blob, Known, Push, continues, files_of, last_parts, pushes_after
from requal.remote.staging import Staging
from requal.remote.transfer import Transfer
from requal.store.checksums import add_checksum
from requal.store.counters import COUNTERS_NAME, Counters
from requal.store.parts import check_parts, list_parts, part_path, read_through
from requal.store.store import Store
from requal.store.tables import INSTRUCTIONS, SHOWINGS
from requal.wording import counted

Move = tuple[Path, Path]


class Pull:
    """A `thorough` one compares every file's content, and brings back the run folders that were deleted.

    With `refill`, a remote that has lost pushes which this store knew is taken as it now is.
    """

    def __init__(self, project: Project, bucket: Bucket, transfer: Transfer, *, thorough: bool, refill: bool) -> None:
        self._project, self._bucket, self._transfer = project, bucket, transfer
        self._thorough, self._refill = thorough, refill
        self._root = project.store_path
        self._store, self._staging = Store(self._root), Staging(self._root, bucket, transfer.pulled)

    def run(self) -> set[str]:
        """Returns the tables that gained parts. The store's lock is taken only if there is something to change."""
        stored = Known.read(self._root)
        known, new = self._survey(stored)
        if not (new or self._root.exists()) or (not new and known == stored.pushes and self._is_whole(known)):
            return set()
        with self._store.locked():
            self._staging.finish()
            if (current := Known.read(self._root)) != stored:
                known, new = self._survey(current)
            self._bring_files(known, new)
            self._take_in_calls([*known, *new])
            self._staging.clear()
        return set(last_parts(files_of(new)))

    def _survey(self, stored: Known) -> tuple[list[Push], list[Push]]:
        """The remote's pushes: those that the store has taken in, and the rest."""
        known = stored.pushes
        if not continues(self._bucket, known):
            if stored.address == self._bucket.address and not self._refill:
                fix = 'Check that it is mounted and whole. If it was emptied or restored, "requal push" fills it again.'
                raise self._bucket.failure("lacks what this machine last saw in it", fix)
            known = []
        new = pushes_after(self._bucket, len(known))
        if new and not known and (name := new[-1].project) != self._project.settings.name:
            fix = (
                "Give each project a remote of its own. If this one was renamed, "
                'run "requal pull" under the old name and then "requal push" under the new.'
            )
            raise self._project.error(("remote",), f"the remote holds the project {quoted(name)}.", fix)
        return known, new

    def _is_whole(self, known: list[Push]) -> bool:
        if self._staging.is_unfinished or self._lacking(known):
            return False
        with shared_calls(self._root) as calls:
            return calls.taken_in() == {push.id for push in known}

    def _lacking(self, known: list[Push]) -> dict[str, Blob]:
        """The files that the store once had, and has lost or damaged. People may delete all runs but the last."""
        last_run = f"runs/{self._store.last_run_name()}/"
        return {
            name: blob
            for name, blob in files_of(known).items()
            if self._thorough or not name.startswith("runs/") or name.startswith(last_run)
            if not _holds(self._root / name, blob, by_content=self._thorough)
        }

    def _bring_files(self, known: list[Push], new: list[Push]) -> None:
        lacking = self._lacking(known)
        arrived = {name: b for name, b in files_of(new).items() if not _holds(self._root / name, b, by_content=True)}
        if lacking:
            self._fetch(lacking)
            for name in lacking:
                self._set_aside(name)
            self._staging.move_in((self._staging.path(b), self._root / name) for name, b in sorted(lacking.items()))
            self._transfer.notes.append(f"Restored {counted(len(lacking), 'lost or damaged file')} from the remote.")
        self._fetch(arrived)
        forks = self._forks(last_parts(files_of(known)), files_of(new), arrived)
        parts = {self._root / name: self._staging.path(blob) for name, blob in arrived.items()}
        parts |= {target: source for fork in forks.values() for source, target in self._renumbered(fork, forks)}
        self._move_in(parts, Known(address=self._bucket.address, pushes=[*known, *new]))

    def _forks(self, known: dict[str, int], new: dict[str, Blob], arrived: dict[str, Blob]) -> dict[str, Fork]:
        """Where each table's parts here and in the remote stop being the same."""
        forks, written = {}, Counters.read(self._root).parts
        for table, last in last_parts(new).items():
            folder = self._root / table
            if known:  # Or their part could take the place of one that was lost before its push, and hide the loss.
                check_parts(folder, written.get(table, 0))
            names = [part_path(Path(table), number).as_posix() for number in range(known.get(table, 0) + 1, last + 1)]
            same = next((place for place, name in enumerate(names) if name in arrived), len(names))
            common = known.get(table, 0) + same
            ours = [path for path in list_parts(folder) if path >= part_path(folder, common + 1)]
            if names[same:] and any(not _is_theirs(path, new) for path in ours):
                check_parts(folder, 0)
                read_through(ours)
                theirs = [self._staging.path(new[n]) if n in arrived else self._root / n for n in names[same:]]
                forks[table] = Fork(table, common, theirs, ours)
        if SHOWINGS.name in forks and INSTRUCTIONS.name not in forks:  # Its rows hold numbers of those parts.
            common = (known | last_parts(new)).get(INSTRUCTIONS.name, 0)
            ours = list_parts(self._root / INSTRUCTIONS.name)[common:]
            forks[INSTRUCTIONS.name] = Fork(INSTRUCTIONS.name, common, [], ours)
        return forks

    def _renumbered(self, fork: Fork, forks: dict[str, Fork]) -> Iterator[Move]:
        import pyarrow.parquet as pq

        first = fork.common + len(fork.theirs) + 1
        for number, rows in enumerate(merged_parts(fork, forks.get(SHOWINGS.name)), first):
            with atomic(path := self._staging.new_path()) as draft:
                pq.write_table(rows, draft)
                add_checksum(draft)
            yield path, part_path(self._root / fork.table, number)
        if fork.theirs and fork.table not in self._transfer.merged:
            self._transfer.merged.append(fork.table)
        if twice := answered_twice(fork):
            self._transfer.notes.append(
                f"{counted(twice, 'label')} came in under one labeller's name on two machines, with other answers. "
                'Both are in "annotations", and the later counts. If two people gave them, import again with '
                "--annotator."
            )

    def _move_in(self, sources: dict[Path, Path], known: Known) -> None:
        """The counters go first, so that a store which has got only some of the parts is refused, not used."""
        counters = Counters.read(self._root)
        names = {target: target.relative_to(self._root).as_posix() for target in sources}
        for table, last in last_parts(names.values()).items():
            counters.parts[table] = max(last, counters.parts.get(table, 0))
        parts = sorted((target for target in sources if PART.fullmatch(names[target])), reverse=True)
        others = sorted(sources.keys() - set(parts), key=lambda target: (target.name == "manifest.json", target))
        if parts:  # Steps note that they are done with their input files, which says nothing of another machine's.
            shutil.rmtree(self._root / "derived" / "done", ignore_errors=True)
        if any(target.name == "manifest.json" for target in others):
            counters.last_run = self._last_run([sources[path] for path in others if path.name == "manifest.json"])
        self._staging.move_in(
            [
                (write_text(self._staging.new_path(), counters.model_dump_json()), self._root / COUNTERS_NAME),
                *((sources[target], target) for target in (*parts, *others)),
                (write_text(self._staging.new_path(), known.model_dump_json()), Known.path(self._root)),
            ]
        )

    def _last_run(self, arriving: list[Path]) -> str:
        """The run that saw the most parts, as the store orders them."""
        manifests = [*self._store.runs().values(), *(json.loads(path.read_bytes()) for path in arriving)]
        return str(max(manifests, key=lambda run: (sum(run["last_part"].values()), run["run"]))["run"])

    def _take_in_calls(self, pushes: list[Push]) -> None:
        with shared_calls(self._root) as calls:
            lacking = calls.lacking(pushes)
            lost = self._staging.fetch({blob for push in lacking for blob in push.replies})
            for push in lacking:
                files = [self._staging.path(blob) for blob in push.replies if blob not in lost]
                self._transfer.pulled.replies += calls.take_in(push, files)
        if lost:
            self._transfer.notes.append(
                f"The remote has lost {counted(len(lost), 'file')} of the call cache, so some calls may be made again."
            )

    def _fetch(self, files: dict[str, Blob]) -> None:
        lost = self._staging.fetch(set(files.values()))
        if name := next((name for name, blob in files.items() if blob in lost), None):
            cause = (
                f"{name} is missing or damaged in the remote, where it is {self._bucket.address}/{files[name].name}."
            )
            fix = 'Restore it there. Or delete it there, and run "requal push" on a machine that has the whole store.'
            raise InputError(cause, fix)

    def _set_aside(self, name: str) -> None:
        """In case it was not damage, but the only copy of something."""
        if (path := self._root / name).is_file():
            with atomic(self._root / "remote" / "replaced" / f"{name}.{Blob.of(path).sha256[:8]}") as draft:
                shutil.copyfile(path, draft)


def _holds(path: Path, blob: Blob, *, by_content: bool) -> bool:
    return path.is_file() and path.stat().st_size == blob.size and (not by_content or Blob.of(path) == blob)


def _is_theirs(part: Path, theirs: dict[str, Blob]) -> bool:
    blob = theirs.get(f"{part.parent.name}/{part.name}")
    return blob is not None and _holds(part, blob, by_content=True)
