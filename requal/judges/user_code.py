"""Loading and calling a team's own functions, which may print, hang or crash."""

import asyncio
import importlib.util
import inspect
import os
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from importlib.machinery import SourceFileLoader
from pathlib import Path
from queue import Empty, SimpleQueue
from types import ModuleType
from typing import Any

from requal.config.project import Project
from requal.errors import InputError, quoted, suggest
from requal.hashing import digest
from requal.judges.libraries import keep_private
from requal.judges.sources import code_digest, code_files, imported_packages

_loading = threading.RLock()
_modules: dict[tuple[Path, str], ModuleType] = {}
_imported: set[str] = set()


def load_function(project: Project, function: str) -> Callable[..., Any]:
    """The function as its files are now. A module is run once for each state of those files."""
    module_name, _, name = function.partition(":")
    files = code_files(project, function)
    with _loading:
        key = (files[0], code_digest(project, function))
        if key not in _modules:
            _modules[key] = run_module(project.root, module_name, files)
    functions = {word: value for word, value in vars(_modules[key]).items() if callable(value)}
    if name not in functions:
        raise InputError(f"there is no function {quoted(name)}.", suggest(name, functions), file=files[0])
    loaded: Callable[..., Any] = functions[name]
    return loaded


def run_module(root: Path, module_name: str, files: list[Path]) -> ModuleType:
    keep_private(imported_packages(root, files))
    # Another project, or this one before an edit, may have left modules under the same names.
    for name in _imported:
        sys.modules.pop(name, None)
    _imported.clear()
    for path in files:
        with suppress(OSError):  # Bytecode is trusted by size and whole seconds, so it can hide a quick edit.
            Path(importlib.util.cache_from_source(str(path))).unlink()
        parts = path.relative_to(root).with_suffix("").parts
        _imported.update({".".join(parts[: i + 1]) for i in range(len(parts))} - sys.modules.keys())
    sys.path[:] = [str(root), *(entry for entry in sys.path if entry != str(root))]
    importlib.invalidate_caches()
    module = ModuleType(f"_requal_{digest(str(files[0]))}")
    module.__file__ = str(files[0])
    module.__package__ = module_name if files[0].name == "__init__.py" else module_name.rpartition(".")[0]
    sys.modules[module.__name__] = module
    writes_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        with prints_to_stderr():
            SourceFileLoader(module.__name__, str(files[0])).exec_module(module)
    except (Exception, SystemExit) as error:
        lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(files[0])]
        cause, fix = f"importing it failed with {describe(error)}.", "Mend the file, or install what it needs."
        raise InputError(cause, fix, file=files[0], line=lines[-1] if lines else None) from None
    finally:
        sys.dont_write_bytecode = writes_bytecode
    return module


async def awaited(returned: object) -> object:
    """What a function returned, whether or not it is async."""
    try:
        return await returned if inspect.isawaitable(returned) else returned
    except asyncio.CancelledError:
        if (task := asyncio.current_task()) and task.cancelling():
            raise
        raise RuntimeError("a task that it waited for was cancelled") from None


def describe(error: BaseException) -> str:
    """An exception in one line. SDKs put keys in their messages, so the environment's secrets are taken out."""
    message = str(error)
    for name, value in os.environ.items():
        if len(value) >= 8 and any(word in name.upper() for word in ("KEY", "TOKEN", "SECRET", "PASSWORD")):
            message = message.replace(value, "[redacted]")
    return f"{type(error).__name__}: {quoted(message, 300)}" if message else type(error).__name__


_redirecting = threading.Lock()
_redirect = ExitStack()
_redirect_users = 0


@contextmanager
def prints_to_stderr() -> Iterator[None]:
    """Keep stdout for results. It is one stream for all threads, so the last user to leave restores it."""
    global _redirect_users
    with _redirecting:
        if not _redirect_users:
            _redirect.enter_context(_descriptor_redirected())
            _redirect.enter_context(redirect_stdout(sys.stderr))
        _redirect_users += 1
    try:
        yield
    finally:
        with _redirecting:
            _redirect_users -= 1
            if not _redirect_users:
                _redirect.close()


@contextmanager
def _descriptor_redirected() -> Iterator[None]:
    """For what subprocesses and C libraries print."""
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(saved, 1)
        os.close(saved)


CallOutcome = tuple[Any, BaseException | None]
_IDLE_SECONDS = 5
_chores: SimpleQueue[Callable[[], None]] = SimpleQueue()
_idle_threads = threading.Semaphore(0)


async def in_thread(function: Callable[[Any], Any], argument: Any) -> Any:
    """Like asyncio.to_thread, but on daemon threads: a function that hangs cannot keep the process alive."""
    loop = asyncio.get_running_loop()
    future: asyncio.Future[CallOutcome] = loop.create_future()

    def settle(outcome: CallOutcome) -> None:
        if not future.done():
            future.set_result(outcome)

    def chore() -> None:
        try:
            outcome: CallOutcome = (function(argument), None)
        except BaseException as error:
            outcome = (None, error)
        _idle_threads.release()
        loop.call_soon_threadsafe(settle, outcome)

    if not _idle_threads.acquire(blocking=False):
        threading.Thread(target=_do_chores, name="requal-function", daemon=True).start()
    _chores.put(chore)
    result, error = await future
    if error is not None:
        raise RuntimeError("StopIteration") if isinstance(error, StopIteration) else error
    return result


def _do_chores() -> None:
    while True:
        try:
            _chores.get(timeout=_IDLE_SECONDS)()
        except Empty:
            if _idle_threads.acquire(blocking=False):
                return
