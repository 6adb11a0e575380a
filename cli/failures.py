"""How a failure ends a command. Exit 1 means "refused", so no failure may take it, as Python's and click's would."""

import logging
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click

from requal.errors import InputError, Interrupted, RequalError
from requal.files import DISK_FAULTS, write_failed
from requal.wording import printable

STOPPED = 130
PIPE_CLOSED = 141
DEBUG = "REQUAL_DEBUG"


class PrintableFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


@contextmanager
def reporting_failures() -> Iterator[None]:
    try:
        try:
            yield
        finally:
            if sys.stdout:  # Or a full disk would show only while Python exits.
                sys.stdout.flush()
    except (SystemExit, click.exceptions.Exit):
        raise
    except click.ClickException as error:
        error.message, error.exit_code = printable(error.message), InputError.exit_code  # type: ignore[misc]
        raise
    except BaseException as error:
        message, exit_code = _explained(error)
        with suppress(OSError):
            if os.environ.get(DEBUG):
                click.echo(printable(traceback.format_exc()), err=True)
            click.echo(printable(message), err=True, nl=bool(message))
        _drop_unwritable_output()
        raise SystemExit(exit_code) from None


def _explained(error: BaseException) -> tuple[str, int]:
    match error:
        case RequalError():
            return str(error), error.exit_code
        case KeyboardInterrupt() | click.Abort():
            return "Stopped. Run the same command again to resume.", STOPPED
        case BrokenPipeError():
            return "", PIPE_CLOSED
        case OSError(errno=int(number)) if number in DISK_FAULTS:
            return _explained(write_failed(error.filename, os.strerror(number)))
        case OSError() if error.filename is not None:
            fix = "Check the path, its permissions and the disk."
            return f"{error.filename}: {error.strerror}.\n{fix}", InputError.exit_code
    cause = f"{type(error).__name__}: {error}".splitlines()[0].rstrip(".: ")
    fix = f"Check the disk and the memory, and run it again. If it comes back, set {DEBUG}=1 to see where it arose."
    return f"requal could not finish: {cause}.\n{fix}", Interrupted.exit_code


def _drop_unwritable_output() -> None:
    """Python flushes both streams as it exits, and would change the exit code if that failed."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
