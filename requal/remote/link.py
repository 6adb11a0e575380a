"""Pulling from a project's remote and pushing to it, and telling what moved."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from requal.authority.ledger import Ledger
from requal.config.project import Project
from requal.errors import InputError
from requal.remote.bucket import Bucket, RemoteFailure
from requal.remote.pulling import Pull
from requal.remote.pushing import mend, try_push
from requal.remote.transfer import Moved, Transfer
from requal.store.tables import LEDGER
from requal.store.workspace import Workspace
from requal.wording import counted

ATTEMPTS = 10
NOT_STARTED = "Nothing is lost. Run the same command again when it is back."
KEPT_HERE = 'The work is kept on this machine. "requal push" sends it, and so does the next command that writes.'
_log = logging.getLogger("requal")


class Remote:
    """A project's remote. `transfer` adds up all that has moved."""

    def __init__(self, project: Project, address: str) -> None:
        self._project = project
        self.transfer = Transfer(remote=address, pulled=Moved(), pushed=Moved())
        with _adding(NOT_STARTED):
            self._bucket = Bucket(address)

    def pull(self, *, thorough: bool = False) -> None:
        with _adding(NOT_STARTED):
            self._pull(thorough=thorough)

    def push(self, *, thorough: bool = False) -> None:
        """It pulls first. A `thorough` one also sends again what the remote has lost."""
        with _adding(KEPT_HERE):
            if thorough:
                mend(self._project, self._bucket, self.transfer.pushed)
            for _ in range(ATTEMPTS):
                self._pull(refill=thorough)
                if try_push(self._project, self._bucket, self.transfer.pushed):
                    return
            raise self._bucket.failure("was pushed to by other machines on every try", "Try again in a minute.")

    def tell(self) -> None:
        for line in transfer_lines(self.transfer):
            _log.info("%s", line)

    def _pull(self, *, thorough: bool = False, refill: bool = False) -> None:
        grown = Pull(self._project, self._bucket, self.transfer, thorough=thorough, refill=refill).run()
        if LEDGER.name in grown and LEDGER.name in self.transfer.merged:
            _rewrite_lock(self._project)


def transfer_lines(transfer: Transfer) -> Iterator[str]:
    for verb, moved in (("Pulled", transfer.pulled), ("Pushed", transfer.pushed)):
        if moved.files:
            replies = f", with {counted(moved.replies, 'cached call')}" if moved.replies else ""
            yield f"{verb} {counted(moved.files, 'file')} ({moved.bytes / 1000:,.0f} kB){replies}."
    if transfer.merged:
        yield f"Another machine had also added to {', '.join(transfer.merged)}, and the rows of both are kept."
    yield from transfer.notes


def _rewrite_lock(project: Project) -> None:
    """This machine wrote requal.lock without knowing what another had just put in the ledger."""
    try:
        with Workspace(project) as space, space.locked():
            space.require_ledger()
            Ledger(space).update_lock()
            space.save_lock()
    except InputError as error:  # It must not keep the merged ledger from being pushed.
        _log.warning("requal.lock was not brought up to the merged ledger: %s", error)


@contextmanager
def _adding(outcome: str) -> Iterator[None]:
    try:
        yield
    except RemoteFailure as error:
        raise RemoteFailure(f"{error.message} {outcome}", error.private) from None
