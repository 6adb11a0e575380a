"""Notifications through the Prefect blocks that the config names."""

import inspect
import logging
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from prefect.blocks.abstract import NotificationBlock
from prefect.blocks.core import Block
from prefect.logging import get_run_logger
from prefect.settings import get_current_settings
from prefect.utilities.asyncutils import run_coro_as_sync

from requal.errors import quoted

log = logging.getLogger("requal")


def send_through(slugs: Sequence[str], subject: str, body: str) -> None:
    """Each block is tried. One that fails is told at the terminal and in the flow run's log, and fails no run."""
    for slug in slugs:
        try:
            if block := _load(slug):
                _send(block, _inert(subject), _inert(body))
                continue
            problem = "there is no such block. Make it in Prefect's UI, and name it as type/name"
        except Exception as error:  # Blocks raise what they like, and their messages may hold a secret address.
            problem = f"it failed with {type(error).__name__}. Check the block in Prefect's UI"
        for logger in (log, get_run_logger()):
            logger.warning("The alert was not sent through %s: %s.", quoted(slug), problem)


def _send(block: Any, subject: str, body: str) -> None:
    # Outside this context the blocks for Slack, Teams, PagerDuty and most others keep a failure to themselves.
    with block.raise_on_failure() if isinstance(block, NotificationBlock) else nullcontext():
        if inspect.iscoroutine(sending := block.notify(body, subject)):
            run_coro_as_sync(sending)


def _load(slug: str) -> Any:
    try:
        return Block.load(slug)
    except ValueError:
        kind, _, name = slug.partition("/")
        fields = run_coro_as_sync(_read_from_users_database(kind, name))
        return None if fields is None else Block.get_block_class_from_key(kind).model_validate(fields)


async def _read_from_users_database(kind: str, name: str) -> dict[str, Any] | None:
    """Where `prefect server start` and `Block.save` keep blocks. It is read without a server, so not migrated."""
    from prefect.server.database import provide_database_interface
    from prefect.server.models.block_documents import read_block_document_by_name
    from sqlalchemy import make_url

    address = get_current_settings().server.database.connection_url
    url = make_url(address.get_secret_value() if address else "sqlite://")
    if url.get_backend_name() == "sqlite" and not Path(url.database or "").is_file():
        return None
    database = provide_database_interface()
    try:
        async with database.session_context() as session:
            document = await read_block_document_by_name(session, name, kind, include_secrets=True)
    finally:
        await (await database.engine()).dispose()
    return None if document is None else document.data


def _inert(text: str) -> str:
    """Names come from data and providers, and must not become a block's placeholder or a chat mention."""
    return text.replace("{", "(").replace("}", ")").replace("<", "(").replace(">", ")")
