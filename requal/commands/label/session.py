"""A running server's state: the desk, and a survey of the project that is renewed in the background."""

import asyncio
import logging
import time
from contextlib import suppress

from requal.commands.label.jobs import JobName, StartedCommand, carry_out
from requal.commands.label.survey import Survey, fingerprint, survey
from requal.errors import RequalError
from requal.labels.served.desk import Desk
from requal.labels.served.journal import Journal

LEAST_REST_SECONDS = 2
REST_PER_SECOND_OF_WORK = 4
QUICK_SURVEY_SECONDS = 3
"""A request waits for a new survey only if one takes less than this."""


class Session:
    """All but the constructor runs on the server's event loop."""

    def __init__(self, desk: Desk, journal: Journal, first: Survey) -> None:
        self.desk, self.journal, self.survey = desk, journal, first
        self.job: StartedCommand | None = None
        self.problem: str | None = None
        """Why the project could not be read again. Labelling goes on from the last reading."""
        self._root = first.work.project.root
        self._surveyed: object = None
        self._seconds = 0.0
        self._surveying = asyncio.Lock()
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self) -> None:
        self._keep(asyncio.create_task(self._watch()))

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def catch_up(self) -> None:
        """Wait a little for the latest answers to be surveyed."""
        if self._seconds < QUICK_SURVEY_SECONDS:
            await asyncio.wait([self._keep(asyncio.create_task(self.renew()))], timeout=2 * QUICK_SURVEY_SECONDS)

    async def renew(self) -> None:
        async with self._surveying:
            started, changes = time.monotonic(), self.desk.changes
            try:
                state = changes, await asyncio.to_thread(fingerprint, self.survey.work.project)
                if state == self._surveyed:
                    return
                self.survey = await asyncio.to_thread(survey, self._root, self.survey.role)
            except Exception as error:  # Such as a config in mid-edit, or a file that a run has just replaced.
                self._note(str(error) if isinstance(error, RequalError | OSError) else repr(error))
                return
            self.desk.update(self.survey.work, changes)
            self._surveyed, self._seconds, self.problem = state, time.monotonic() - started, None

    def begin(self, name: JobName) -> bool:
        """Start a command, unless one is running."""
        if self.job and self.job.state == "running":
            return False
        self.job = StartedCommand(name=name)
        options = ("--role", self.survey.role) if name == "sample" else ()
        self._keep(asyncio.create_task(carry_out(self.job, self._root, *options)))
        return True

    async def _watch(self) -> None:
        with suppress(asyncio.CancelledError):
            while True:
                await asyncio.sleep(max(LEAST_REST_SECONDS, REST_PER_SECOND_OF_WORK * self._seconds))
                await self.renew()

    def _keep(self, task: asyncio.Task[None]) -> asyncio.Task[None]:
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def _note(self, problem: str) -> None:
        if problem != self.problem:
            logging.getLogger("requal").warning(
                "The project could not be read again, and labelling goes on: %s", problem
            )
        self.problem = problem
