"""The files under store/derived. Each can be made again, so one that is lost or damaged counts as not made yet."""

from collections.abc import Callable, Collection
from functools import lru_cache
from pathlib import Path

from requal.files import write_text
from requal.hashing import file_digest

_SUM = ".sum"


class Checkpoints:
    """A folder of files, each named by a hash of its inputs, with a hash of its bytes beside it."""

    def __init__(self, folder: Path, suffix: str = ".parquet") -> None:
        self._folder, self._suffix = folder, suffix

    def path(self, key: str) -> Path:
        return self._folder / f"{key}{self._suffix}"

    def has(self, key: str) -> bool:
        path = self.path(key)
        try:
            return _sum_file(path).read_bytes() == _checksum(path).encode()
        except OSError:
            return False

    def save(self, key: str, write: Callable[[Path], object]) -> None:
        write(path := self.path(key))
        write_text(_sum_file(path), _checksum(path))

    def ensure(self, key: str, write: Callable[[Path], object], keep: int) -> bool:
        """Save the file unless it is there, and then `keep` only so many. Returns whether it was written."""
        if self.has(key):
            return False
        kept = [key, *self._newest(keep - 1)]
        self.save(key, write)
        self.keep_only(kept)
        return True

    def _newest(self, count: int) -> list[str]:
        """The keys that were saved last."""
        paths = [path for path in self._folder.glob(f"*{self._suffix}") if path.exists()]
        return [path.stem for path in sorted(paths, key=lambda path: path.stat().st_mtime_ns, reverse=True)[:count]]

    def keep_only(self, keys: Collection[str]) -> None:
        for path in self._folder.glob("[!.]*"):
            if path.name.partition(".")[0] not in keys:
                path.unlink()


def _sum_file(path: Path) -> Path:
    return path.with_name(path.name + _SUM)


def _checksum(path: Path) -> str:
    stat = path.stat()
    return _digest_of_version(path, (stat.st_ino, stat.st_size, stat.st_ctime_ns))


@lru_cache(maxsize=4096)
def _digest_of_version(path: Path, _version: tuple[int, ...]) -> str:
    """A run asks for the same file many times."""
    return file_digest(path)
