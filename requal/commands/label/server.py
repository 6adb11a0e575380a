"""The labelling server, on a thread of its own."""

import asyncio
import logging
import socket
import threading
from concurrent.futures import Future
from contextlib import ExitStack
from typing import Self

from aiohttp import web

from requal.commands.label.address import ServerAddress
from requal.commands.label.links import Tokens
from requal.commands.label.progress import LabellingProgress, progress
from requal.commands.label.session import Session
from requal.commands.label.site import Site
from requal.labels.sampling import Round

SHUTDOWN_SECONDS = 2


class LabelServer:
    """It serves until `stop`, or the end of a `with` block. Whoever has a link can act as its owner."""

    def __init__(
        self,
        session: Session,
        tokens: Tokens,
        address: ServerAddress,
        listener: socket.socket,
        drawn: Round | None,
        closing: ExitStack,
    ) -> None:
        self.links = {
            name: str((address.base / "label").with_fragment(token)) for name, token in tokens.by_name.items()
        }
        """Each labeller's, by name."""
        self.organiser = str((address.base / "organise").with_fragment(tokens.organiser))
        self.port = address.port
        self.drawn = drawn
        """The round that it drew at the start, if it drew one."""
        self._session, self._stopping = session, asyncio.Event()
        started: Future[asyncio.AbstractEventLoop] = Future()
        serving = self._serve(Site(session, tokens, address).application(), listener, started)
        self._thread = threading.Thread(target=asyncio.run, args=(serving,), name="requal-label", daemon=True)
        self._thread.start()
        self._loop = started.result()
        self._closing = closing.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def progress(self) -> LabellingProgress:
        """What the organiser's page shows, with every answer so far."""

        async def renewed() -> LabellingProgress:
            await self._session.renew()
            return progress(self._session)

        return asyncio.run_coroutine_threadsafe(renewed(), self._loop).result()

    def wait(self) -> None:
        """Block until it is stopped."""
        self._thread.join()

    def stop(self) -> None:
        """It also stops a run that the organiser's page began."""
        with self._closing:
            if not self._loop.is_closed():
                self._loop.call_soon_threadsafe(self._stopping.set)
            self._thread.join()

    async def _serve(
        self, app: web.Application, listener: socket.socket, started: Future[asyncio.AbstractEventLoop]
    ) -> None:
        # aiohttp logs the line of a request that it cannot parse, which could be the one with the token.
        silent = logging.Logger("requal.label.requests")
        silent.disabled = True
        runner = web.AppRunner(
            app, access_log=None, logger=silent, auto_decompress=False, shutdown_timeout=SHUTDOWN_SECONDS
        )
        try:
            await runner.setup()
            await web.SockSite(runner, listener).start()
        except Exception as error:
            started.set_exception(error)
            return
        self._session.start()
        started.set_result(asyncio.get_running_loop())
        await self._stopping.wait()
        await self._session.stop()
        await runner.cleanup()
