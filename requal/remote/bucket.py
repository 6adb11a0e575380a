"""The folder or object store that `remote` names. All that can go wrong with it becomes one clear error here."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from requal.config.project import Project
from requal.errors import InputError, Interrupted, quoted
from requal.files import atomic

if TYPE_CHECKING:
    from obstore.store import ObjectStore

SCHEMES = ("s3", "gs", "az", "abfs", "abfss")
RETRIES = 4
_CLIENT: dict[str, object] = {"connect_timeout": "10s", "read_timeout": "60s", "timeout": "1h"}
_CHECK_CREDENTIALS = "Check the credentials in the environment, and that they may list, read and write there."
_CHECK_ADDRESS = "Check the address, the region and the network."


class RemoteFailure(Interrupted):
    """The remote cannot be used for now."""


def address_of(project: Project) -> str | None:
    """The URL, or the folder's whole path. None if the project has no remote."""
    written = project.filled(project.settings.remote or "", "remote").strip()
    if not written:
        return None
    if "://" not in written:
        folder = (project.root / Path(written).expanduser()).resolve()
        if folder.is_relative_to(store := project.store_path.resolve()) or store.is_relative_to(folder):
            raise project.error(("remote",), "the remote and the store overlap.", "Name a folder of its own.")
        return str(folder)
    scheme, _, rest = written.partition("://")
    if scheme not in SCHEMES:
        fix = "Write a folder's path, or begin with s3://, gs:// or az://. A server's address goes in AWS_ENDPOINT_URL."
        raise project.error(("remote",), f"a remote cannot begin with {quoted(f'{scheme}://')}.", fix)
    if not re.fullmatch(r"[\w.@-]+(/[^?#]*)?", rest) or ("@" in urlsplit(written).netloc and "abfs" not in scheme):
        fix = f"Write {scheme}://BUCKET/FOLDER, and keep credentials in the environment."
        raise project.error(("remote",), "the remote is not a bucket and a folder.", fix)
    return written.rstrip("/")


class Bucket:
    def __init__(self, address: str) -> None:
        self.address = address
        self._folder = None if "://" in address else Path(address)
        try:
            import obstore  # noqa: F401
        except ImportError:
            cause = 'this project has a "remote", which needs the package obstore.'
            raise InputError(cause, 'Install requal with its extra "remote", or run "pip install obstore".') from None
        with self._explained():
            self._objects = self._open()

    def names(self, folder: str, after: str | None = None) -> dict[str, int]:
        """The size of each object in the folder, of those whose names sort after `after`."""
        with self._explained():
            return {entry["path"]: entry["size"] for page in self._objects.list(folder, offset=after) for entry in page}

    def size(self, name: str) -> int | None:
        with self._explained():
            try:
                return self._objects.head(name)["size"]
            except FileNotFoundError:
                return None

    def read(self, name: str) -> bytes | None:
        with self._explained():
            try:
                return bytes(self._objects.get(name).bytes())
            except FileNotFoundError:
                return None

    def download(self, name: str, path: Path) -> bool:
        """Whether there was such an object."""
        with self._explained():
            try:
                chunks = iter(self._objects.get(name))
            except FileNotFoundError:
                return False
        with atomic(path) as draft, draft.open("wb") as file:
            while True:
                with self._explained():  # A full local disk is no fault of the remote's.
                    chunk = next(chunks, None)
                if chunk is None:
                    return True
                file.write(chunk)

    def upload(self, name: str, path: Path) -> None:
        with self._explained():
            self._objects.put(name, path)

    def create(self, name: str, content: bytes) -> bool:
        """Write an object unless there is one of that name. Of several machines that try, one gets True."""
        from obstore.exceptions import AlreadyExistsError

        with self._explained():
            try:
                self._objects.put(name, content, mode="create")
            except AlreadyExistsError:
                return False
        return True

    def failure(self, cause: str, fix: str) -> RemoteFailure:
        return RemoteFailure(f"the remote {cause}.\n{fix}", f"The remote is {self.address}.")

    def _open(self) -> "ObjectStore":
        from obstore.store import LocalStore, from_url

        if self._folder is None:
            retry = {"max_retries": RETRIES, "retry_timeout": timedelta(minutes=2)}
            # Options given here replace all those in the environment, so this one is passed on.
            plain = "true" in (os.environ.get(f"{cloud}_ALLOW_HTTP", "").lower() for cloud in ("AWS", "AZURE"))
            options: dict[str, Any] = {"client_options": _CLIENT | {"allow_http": plain}, "retry_config": retry}
            objects: ObjectStore = from_url(self.address, **options)
            return objects
        if not self._folder.parent.is_dir():
            raise self.failure("is in a folder that is not there", "Mount or make that folder.")
        self._folder.mkdir(exist_ok=True)
        return LocalStore(self._folder)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from obstore.exceptions import BaseError

        try:
            yield
        except (BaseError, OSError, ValueError) as error:
            raise self.failure(*_diagnosis(str(error), on_disk=self._folder is not None)) from None


def _diagnosis(text: str, *, on_disk: bool) -> tuple[str, str]:
    """The cause and the fix. The library's own text is never passed on, as a server's answer can quote a key."""
    if on_disk:
        cause = re.search(r"([A-Z][\w /-]+) \(os error \d+\)|\[Errno \d+\] ([^:]+)", text)
        detail = f" ({cause[1] or cause[2]})" if cause else ""
        return f"could not be used{detail}", "Check the folder, its permissions and its disk."
    status, code = re.search(r"status code: (\d{3})", text), re.search(r"<Code>(\w{1,60})</Code>", text)
    answer = " ".join(match[1] for match in (status, code) if match)
    if status and status[1] in ("401", "403"):
        return f"refused the credentials ({answer})", _CHECK_CREDENTIALS
    if status:
        return f"answered {answer}", _CHECK_ADDRESS
    if "BadScheme" in text:
        return "has an endpoint without TLS", "Use https, or set AWS_ALLOW_HTTP=true."
    if re.search(r"credential|token|Missing(Access|Secret)|Missing (Access|Secret)", text, re.IGNORECASE):
        return "could not be reached with any credentials", _CHECK_CREDENTIALS
    return "could not be reached", _CHECK_ADDRESS
