"""`requal label`: a team labels together in the browser."""

import logging
from collections.abc import Sequence
from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path
from typing import get_args

from requal.commands.label.address import ServerAddress, listen, public_url
from requal.commands.label.links import Tokens, project_secret, sole_server
from requal.commands.label.server import LabelServer
from requal.commands.label.session import Session
from requal.commands.label.survey import Survey, survey
from requal.commands.transfer import push
from requal.config.policy import ROLES, Role
from requal.config.project import Project
from requal.config.sources import LabelKind
from requal.errors import InputError, quoted, suggest
from requal.grading.grading import Grading
from requal.labels.sampling import Round
from requal.labels.served.desk import Desk, Team
from requal.labels.served.intake import put_away_answers
from requal.labels.served.journal import Journal, read_journal
from requal.labels.served.work import read_work
from requal.pipeline.inputs import Inputs
from requal.pipeline.sample import draw_round
from requal.remote.bucket import RemoteFailure, address_of
from requal.remote.sync import synced_workspace
from requal.scale import normal
from requal.store.store import Store
from requal.store.workspace import Folder

DEFAULT_PORT = 8765
_log = logging.getLogger("requal")


def label(
    project: Folder = ".",
    *,
    kind: LabelKind,
    annotators: Sequence[str] = (),
    adjudicators: Sequence[str] = (),
    overlap: float | None = None,
    size: int | None = None,
    role: Role | None = None,
    host: str = "127.0.0.1",
    port: int = DEFAULT_PORT,
    url: str | None = None,
    absent_after: float = 10,
    new_links: bool = False,
) -> LabelServer:
    """Start the labelling server in the background, and return it with its links. It draws a sample if none is open.

    `adjudicators` get only doubtful items. What someone holds goes to others after `absent_after` minutes of silence.
    `url` is the address of a proxy in front of it, and `new_links` ends every earlier link.
    """
    config = Project(Path(project))
    team = _team(config, kind, annotators, adjudicators, overlap, absent_after)
    public = public_url(url) if url is not None else None
    if role not in (None, *ROLES[1:]):
        raise InputError(f"{quoted(role)} is not a role to prove.", suggest(str(role), ROLES[1:]))
    if size is not None and size < 0:
        raise InputError("a size cannot be negative.", "Leave it out to size the sample for the role.")
    with ExitStack() as closing:
        closing.enter_context(sole_server(config.root))
        listener = closing.enter_context(listen(host, port))
        address = ServerAddress(host, listener.getsockname()[1], public)
        journal = Journal(Store(config.store_path))
        desk, first, drawn = _prepare(config, team, journal, size, role)
        tokens = Tokens(project_secret(config.root, renew=new_links), team.names)
        closing.callback(_put_away, config, journal)
        if address.is_exposed:
            _log.warning("Links and items will cross the network unencrypted. Put a TLS proxy in front: see --url.")
        return LabelServer(Session(desk, journal, first), tokens, address, listener, drawn, closing)


def _team(
    project: Project,
    kind: LabelKind,
    annotators: Sequence[str],
    adjudicators: Sequence[str],
    overlap: float | None,
    absent_after: float,
) -> Team:
    sampling = project.settings.sampling
    if kind not in get_args(LabelKind):
        raise InputError(f"{quoted(kind)} is not a kind of label.", suggest(str(kind), get_args(LabelKind)))
    if not 0 <= (overlap or 0) <= 1 or not 0 < absent_after < 1e6:
        raise InputError("an overlap is a share, and an absence is some minutes.", "Use an overlap from 0 to 1.")
    labellers, rulers = (
        tuple(name.strip() for name in ([names] if isinstance(names, str) else names))
        for names in (annotators or sampling.annotators, adjudicators)
    )
    seen = set()
    for name in (*labellers, *rulers):
        if not name or not name.isprintable() or normal(name) in seen:
            raise InputError(f"{quoted(name)} is no name, or is given twice.", "Name each person once.")
        seen.add(normal(name))
    overlap = sampling.overlap if overlap is None else overlap
    return Team(labellers, rulers, kind, overlap, timedelta(minutes=absent_after))


def _prepare(
    config: Project, team: Team, journal: Journal, size: int | None, role: Role | None
) -> tuple[Desk, Survey, Round | None]:
    """Neither another command's lock nor a remote that is down holds up a team that has work to go on with."""
    store, goal = Store(config.store_path), role or config.settings.sampling.role
    lines = read_journal(store)
    history = [] if lines is None else lines.to_pylist()

    def as_it_stands(drawn: Round | None = None) -> tuple[Desk, Survey, Round | None]:
        first = survey(config.root, goal)
        return Desk(team, first.work, journal, history), first, drawn if drawn and drawn.added else None

    if store.is_busy() and (prepared := as_it_stands())[0].has_work():
        return prepared
    drawn = None
    try:
        with synced_workspace(config) as space, (inputs := Inputs(space)).stored():
            if not Desk(team, read_work(space), journal, history).has_work():
                with Grading(space, inputs.items) as grading:
                    drawn = draw_round(grading, size=size, role=role)
    except RemoteFailure as failure:
        if not (prepared := as_it_stands(drawn))[0].has_work():
            raise
        _log.warning("%s\nLabelling goes on from what is on this machine.", failure)
        return prepared
    return as_it_stands(drawn)


def _put_away(config: Project, journal: Journal) -> None:
    """Move the answers into the tables and to the remote, unless a command is at work. The next one does it then."""
    journal.close()
    if not Store(config.store_path).is_busy():
        put_away_answers(config)
        if address_of(config):
            push(config.root)
