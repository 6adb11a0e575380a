"""store/counters.json: how far the store has got, so that the loss of its newest files shows."""

from contextlib import suppress
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ValidationError

from requal.files import write_text

COUNTERS_NAME = "counters.json"


class Counters(BaseModel):
    parts: dict[str, int] = {}
    """The last part of each table."""
    last_run: str = ""

    @classmethod
    def read(cls, store_root: Path) -> Self:
        """Without the file, the manifests and the ledger still tell most of it."""
        with suppress(FileNotFoundError, NotADirectoryError, ValidationError):
            return cls.model_validate_json((store_root / COUNTERS_NAME).read_bytes())
        return cls()

    def write(self, store_root: Path) -> None:
        write_text(store_root / COUNTERS_NAME, self.model_dump_json() + "\n")
