"""What a pull or a push did."""

from requal.records.base import Record
from requal.remote.pushes import Blob


class Moved(Record):
    files: int = 0
    bytes: int = 0
    replies: int = 0
    """The rows of the call cache in those files."""

    def count(self, blobs: list[Blob]) -> None:
        self.files += len(blobs)
        self.bytes += sum(blob.size for blob in blobs)


class Transfer(Record):
    remote: str
    pulled: Moved
    pushed: Moved
    merged: list[str] = []
    """The tables to which this machine and another had both added."""
    notes: list[str] = []
