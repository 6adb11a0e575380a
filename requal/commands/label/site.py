"""The server's routes. The two pages hold no data: all that comes from the project needs a token."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from importlib.resources import files
from typing import Any, Literal, TypeVar

from aiohttp import web
from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from requal.commands.label.address import ServerAddress
from requal.commands.label.links import Tokens
from requal.commands.label.progress import progress
from requal.commands.label.session import Session
from requal.errors import InputError, Interrupted
from requal.labels.forms.page import page_items, served_page
from requal.labels.packet import LabelPacket
from requal.labels.served.desk import NotYours, SentAnswer
from requal.labels.served.seats import Slot
from requal.pages import content_policy

MAX_REQUEST_BYTES = 64 * 1024
MAX_NOTE = 4000
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]
_Body = TypeVar("_Body", bound=BaseModel)
_log = logging.getLogger("requal")


class _Answer(BaseModel):
    id: str = Field(min_length=1, max_length=64)
    packet_id: str = Field(max_length=64)
    label: str = Field(max_length=64)
    notes: str | None = Field(default=None, max_length=MAX_NOTE)
    labelled_at: AwareDatetime | None = None


class _Order(BaseModel):
    action: Literal["run", "sample", "pause", "resume"]


class _Refusal(Exception):
    def __init__(self, status: int, sentence: str) -> None:
        self.status, self.sentence = status, sentence


class Site:
    def __init__(self, session: Session, tokens: Tokens, address: ServerAddress) -> None:
        self._session, self._desk, self._tokens, self._address = session, session.desk, tokens, address
        self._drawn: dict[str, dict[object, dict[str, Any]]] = {}

    def application(self) -> web.Application:
        app = web.Application(middlewares=[self._guard], client_max_size=MAX_REQUEST_BYTES)
        app.router.add_get("/label", _static(served_page()))
        app.router.add_post("/api/items", self._items)
        app.router.add_post("/api/answers", self._answer)
        app.router.add_get("/organise", _static(_organiser_page()))
        app.router.add_get("/api/progress", self._progress)
        app.router.add_post("/api/orders", self._order)
        return app

    @web.middleware
    async def _guard(self, request: web.Request, handler: _Handler) -> web.StreamResponse:
        try:
            self._check_sender(request)
            response = await handler(request)
        except _Refusal as refusal:
            response = _error(refusal.status, refusal.sentence)
        except web.HTTPRequestEntityTooLarge:
            response = _error(413, f"A request may have at most {MAX_REQUEST_BYTES // 1024} kB.")
        except web.HTTPException as error:
            response = _error(error.status, "There is no such page. Open the whole link that you were sent.")
        except InputError as error:
            response = _error(409 if isinstance(error, NotYours) else 400, error.cause)
        except Interrupted as error:
            _log.warning("An answer could not be saved, and its page will send it again: %s", error)
            response = _error(503, "The server cannot write to its disk. Tell the organiser.")
        except ConnectionError:
            response = _error(408, "The request broke off.")
        except Exception:
            _log.exception("A request failed.")
            response = _error(500, "The server failed. Tell the organiser.")
        response.headers.update(HEADERS)
        return response

    def _check_sender(self, request: web.Request) -> None:
        host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
        fix = "Behind a proxy, the organiser must give its address with --url."
        if not self._address.allows_host(host):
            raise _Refusal(403, f"This server does not answer to that host name. {fix}")
        if origin is not None and not self._address.allows_origin(origin, host):
            raise _Refusal(403, f"This server takes no request from another site. {fix}")
        if (request.content_length or 0) > MAX_REQUEST_BYTES:
            raise web.HTTPRequestEntityTooLarge(MAX_REQUEST_BYTES, request.content_length or 0)

    async def _items(self, request: web.Request) -> web.Response:
        name = self._labeller(request)
        if not (hand := self._desk.hand(name)):
            await self._session.catch_up()  # The last answers may have raised a doubt for this person.
            hand = self._desk.hand(name)
        drawn = self._draw(name, hand)
        criteria = {criterion["id"]: criterion for part in drawn for criterion in part["criteria"]}
        items = {"criteria": list(criteria.values()), "entries": [entry for part in drawn for entry in part["entries"]]}
        about = {"name": self._desk.work.project.settings.name, "annotator": name, "message": self._message(hand)}
        return web.json_response(about | items | self._counts(name))

    async def _answer(self, request: web.Request) -> web.Response:
        name, sent = self._labeller(request), await _body(request, _Answer)
        self._desk.answer(name, SentAnswer(sent.id, sent.packet_id, sent.label, sent.notes or "", sent.labelled_at))
        await asyncio.to_thread(self._session.journal.sync)
        return web.json_response(self._counts(name))

    async def _progress(self, request: web.Request) -> web.Response:
        self._require_organiser(request)
        await self._session.catch_up()
        return web.json_response(text=progress(self._session).model_dump_json())

    async def _order(self, request: web.Request) -> web.Response:
        self._require_organiser(request)
        match (await _body(request, _Order)).action:
            case "pause" | "resume" as action:
                self._desk.is_paused = action == "pause"
            case command if not self._session.begin(command):
                raise _Refusal(409, "The last command has not ended yet.")
        return web.json_response(text=progress(self._session).model_dump_json())

    def _labeller(self, request: web.Request) -> str:
        if (name := self._tokens.labeller(_bearer(request))) is None:
            raise _Refusal(401, "This link is not valid. Ask the organiser for yours.")
        return name

    def _require_organiser(self, request: web.Request) -> None:
        if not self._tokens.is_organiser(_bearer(request)):
            raise _Refusal(401, 'This is not the organiser\'s link, which "requal label" prints.')

    def _draw(self, name: str, hand: list[Slot]) -> list[dict[str, Any]]:
        """Each entry is asked for several times while it is held, and is rendered once."""
        before, now = self._drawn.get(name, {}), {}
        for slot in hand:
            key, row = (slot.row["token"], slot.question.opinions), slot.row
            codebook = (self._desk.work.project.criteria[row["criterion"]],)
            now[key] = before.get(key) or page_items(
                LabelPacket(row["packet"], name, row["purpose"], codebook, (self._desk.entry(slot),))
            )
        self._drawn[name] = dict(now.items())
        return list(now.values())

    def _counts(self, name: str) -> dict[str, int | None]:
        left = self._desk.left() if name in self._desk.team.annotators else None
        return {"labelled": self._desk.seats.of(name).labelled, "left": left}

    def _message(self, hand: list[Slot]) -> str | None:
        """It never says which way the question went."""
        if self._session.survey.is_settled:
            return "There are enough labels for now, so you can stop. Thank you."
        if hand:
            return None
        if self._desk.is_paused:
            return "The organiser has paused the labelling."
        if self._desk.left():
            return "There is nothing for you now. More may come while others work, and will show here."
        return "Nothing is left to label. Thank you."


async def _body(request: web.Request, shape: type[_Body]) -> _Body:
    try:
        return shape.model_validate_json(await request.read())
    except ValidationError as error:
        fault = error.errors()[0]
        raise _Refusal(400, f"{fault['loc'][0] if fault['loc'] else 'The request'}: {fault['msg']}.") from None


def _bearer(request: web.Request) -> str:
    return request.headers.get("Authorization", "").removeprefix("Bearer ")


def _error(status: int, sentence: str) -> web.Response:
    return web.json_response({"error": sentence}, status=status)


def _static(html: str) -> _Handler:
    async def send(_: web.Request) -> web.Response:
        return web.Response(text=html, content_type="text/html")

    return send


def _organiser_page() -> str:
    html, style, script = (
        (files(__package__) / "assets" / f"organiser.{kind}").read_text(encoding="utf-8")
        for kind in ("html", "css", "js")
    )
    return html.format(policy=f"{content_policy(style, script)}; connect-src 'self'", style=style, script=script)
