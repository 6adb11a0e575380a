"""Sending the remote what it lacks. Files go first, and the manifest that makes them count goes last."""

import re
import tempfile
import uuid
from collections.abc import Iterator
from itertools import compress
from pathlib import Path

from requal.config.project import Project
from requal.errors import InputError
from requal.files import write_text
from requal.remote.bucket import Bucket
from requal.remote.calls import shared_calls
from requal.remote.pushes import CARRIED, PART, Blob, Known, Push, files_of, in_parallel, push_name
from requal.remote.transfer import Moved
from requal.store.parts import read_through
from requal.store.store import Store
from requal.store.tables import FACTS

NOTICE = b"This folder is the remote of a requal project. Only requal should write to it.\n"


def try_push(project: Project, bucket: Bucket, moved: Moved) -> bool:
    """False if another machine has pushed since the last pull. Pull, and try again."""
    root, name = project.store_path, project.settings.name
    if not root.exists():
        return True
    store = Store(root)
    with store.locked(), shared_calls(root) as calls, tempfile.TemporaryDirectory(prefix="requal-") as folder:
        store.check()
        pushes = Known.read(root).pushes
        paths = dict(_unpushed(store, files_of(pushes)))
        read_through(path for name, path in paths.items() if PART.fullmatch(name))
        reply_files, replies, spending = calls.offer(push_id := uuid.uuid4().hex, Path(folder))
        if not (paths or reply_files or spending or (pushes and pushes[-1].project != name)):
            return True
        blobs = {path: Blob.of(path) for path in (*paths.values(), *reply_files)}
        push = Push(
            id=push_id,
            project=name,
            files={name: blobs[path] for name, path in paths.items()},
            replies=[blobs[path] for path in reply_files],
            spending=spending,
        )
        _require_conditional_writes(bucket)
        _upload(bucket, {blob: path for path, blob in blobs.items()}, moved)
        if not bucket.create(push_name(len(pushes) + 1), push.model_dump_json(indent=1).encode()):
            return False
        write_text(Known.path(root), Known(address=bucket.address, pushes=[*pushes, push]).model_dump_json())
        calls.take_in(push)
        moved.replies += replies
    return True


def mend(project: Project, bucket: Bucket, moved: Moved) -> None:
    """Send again the files of earlier pushes that the remote has lost or cut short, if they are whole here."""
    root, sizes = project.store_path, bucket.names("files")
    lost = {root / name: b for name, b in files_of(Known.read(root).pushes).items() if sizes.get(b.name) != b.size}
    _upload(bucket, {blob: path for path, blob in lost.items() if path.is_file() and Blob.of(path) == blob}, moved)


def _unpushed(store: Store, pushed: dict[str, Blob]) -> Iterator[tuple[str, Path]]:
    parts = [part for table in FACTS.values() for part in store.parts(table)]
    runs = [path for folder in store.runs() for path in sorted(folder.iterdir())]
    for path in (*parts, *runs, *sorted(store.root.glob("refused/*"))):
        if (name := path.relative_to(store.root).as_posix()) not in pushed and re.fullmatch(CARRIED, name):
            yield name, path


def _upload(bucket: Bucket, paths: dict[Blob, Path], moved: Moved) -> None:
    def send(blob: Blob) -> bool:
        if absent := bucket.size(blob.name) != blob.size:  # A push that was cut short may have sent it.
            bucket.upload(blob.name, paths[blob])
        return absent

    moved.count(list(compress(paths, in_parallel(send, paths))))


def _require_conditional_writes(bucket: Bucket) -> None:
    """Some servers ignore "only if absent", and would let one machine's push replace another's."""
    if bucket.create("README.txt", NOTICE) and bucket.create("README.txt", NOTICE):
        cause = f"the remote {bucket.address} ignores conditional writes, so two machines could overwrite each other."
        raise InputError(cause, "Use a server that honours If-None-Match.")
