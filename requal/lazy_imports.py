"""Keeping a library from importing others that it will not use."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import Any

in_command = threading.Event()
"""Set when the process is the `requal` command, and not a program that calls requal and shares its libraries."""


class _StandIn(ModuleType):
    def __getattr__(self, name: str) -> Any:
        self.withdraw()
        return getattr(import_module(self.__name__), name)

    def withdraw(self) -> None:
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]


@contextmanager
def imported_on_first_use(*names: str) -> Iterator[None]:
    """An import of one of these in the block gives a stand-in, which imports the module when it is first used."""
    stand_ins = {name: _StandIn(name) for name in names if name not in sys.modules}
    sys.modules.update(stand_ins)
    try:
        yield
    finally:
        for stand_in in stand_ins.values():
            stand_in.withdraw()


class _Absence:
    def __init__(self, names: set[str]) -> None:
        self.names, self.thread = names, threading.get_ident()

    def find_spec(self, name: str, *_: object) -> None:
        if name in self.names and threading.get_ident() == self.thread:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


@contextmanager
def as_if_not_installed(*names: str) -> Iterator[None]:
    """In the block, this thread cannot import these packages, unless they are imported already."""
    finder: Any = _Absence(set(names))
    sys.meta_path = [finder, *sys.meta_path]  # a new list, since other threads may be walking the old one
    try:
        yield
    finally:
        sys.meta_path = [other for other in sys.meta_path if other is not finder]
