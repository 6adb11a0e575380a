"""The commands that the organiser's page can start. Each has a process of its own, so that no labeller waits for it."""

import asyncio
import sys
from contextlib import suppress
from pathlib import Path
from typing import Literal

from requal.records.base import Record

JobName = Literal["run", "sample"]
SHOWN_CHARACTERS = 2000


class StartedCommand(Record):
    name: JobName
    state: Literal["running", "done", "failed"] = "running"
    output: str = ""
    """The end of what it printed, if it failed."""


async def carry_out(job: StartedCommand, root: Path, *options: str) -> None:
    """If it is cancelled, so is the command, which resumes when it is next run."""
    command = [sys.executable, "-P", "-m", "requal.cli", job.name, "--project", str(root), "--json", *options]
    quiet, pipe = asyncio.subprocess.DEVNULL, asyncio.subprocess.PIPE
    try:
        process = await asyncio.create_subprocess_exec(*command, stdin=quiet, stdout=quiet, stderr=pipe)
    except OSError as error:
        job.state, job.output = "failed", str(error)
        return
    try:
        _, errors = await process.communicate()
    finally:
        with suppress(ProcessLookupError):
            process.terminate()
        await process.wait()
    if process.returncode:
        fix = f'It ended with exit code {process.returncode}. Run "requal {job.name}" at a terminal for the details.'
        job.output = f"{errors.decode(errors='replace')[-SHOWN_CHARACTERS:]}\n{fix}".strip()
    job.state = "failed" if process.returncode else "done"
