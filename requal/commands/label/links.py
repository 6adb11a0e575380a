"""The tokens in people's links. All derive from one secret, so links outlive a restart and no token is stored."""

import base64
import hashlib
import hmac
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from requal.errors import InputError
from requal.files import atomic, write_text
from requal.scale import normal

FOLDER = ".links"
"""In the project, and outside the store, which gets copied to other machines."""
SECRET_BYTES = 32


class Tokens:
    def __init__(self, secret: bytes, names: Iterable[str]) -> None:
        self.organiser = _token(secret, "organiser")
        self.by_name = {name: _token(secret, f"labeller:{normal(name)}") for name in names}
        # Looked up by hash, so that the time taken says nothing about a token.
        self._names = {_hashed(token): name for name, token in self.by_name.items()}

    def labeller(self, token: str) -> str | None:
        return self._names.get(_hashed(token))

    def is_organiser(self, token: str) -> bool:
        return _hashed(token) == _hashed(self.organiser)


@contextmanager
def sole_server(root: Path) -> Iterator[None]:
    """Two servers on one project would deal the same items twice."""
    (root / FOLDER).mkdir(mode=0o700, exist_ok=True)
    write_text(root / FOLDER / ".gitignore", "*\n")
    lock = FileLock(root / FOLDER / "server.lock", thread_local=False)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        fix = "Use its links, or stop it first."
        raise InputError('"requal label" is already serving this project.', fix, file=root) from None
    try:
        yield
    finally:
        lock.release()


def project_secret(root: Path, *, renew: bool) -> bytes:
    """A missing or damaged one is replaced, which ends every link."""
    path = root / FOLDER / "secret"
    if renew or not path.exists() or path.stat().st_size != SECRET_BYTES:
        with atomic(path) as draft:
            draft.touch(mode=0o600)
            draft.write_bytes(secrets.token_bytes(SECRET_BYTES))
    return path.read_bytes()


def _token(secret: bytes, holder: str) -> str:
    """160 bits in letters and digits alone, which chat programs keep whole."""
    return base64.b32encode(hmac.digest(secret, holder.encode(), "sha256")[:20]).decode().lower()


def _hashed(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="replace")).digest()
