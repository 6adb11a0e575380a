"""`requal nightly`, `ladder-change`, `backfill`, `announce` and `serve`."""

import signal
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import requal
from requal.cli import options
from requal.cli.progress import showing_progress
from requal.errors import Interrupted
from requal.wording import counted

if TYPE_CHECKING:
    from requal.records.audit import RunAudit
    from requal.records.monitoring import Bridge

DAY = click.DateTime(["%Y-%m-%d"])


@click.command()
@options.project
@options.as_json
def nightly(project: Path, as_json: bool) -> None:
    """Check that each judge still behaves as it did, and renew or suspend its grants.

    It does all that a run does. It also grades a sample of new items, and asks for labels where they are needed."""
    with showing_progress():
        audit = requal.nightly(project)
    _finish(audit, as_json)


@click.command("ladder-change")
@options.project
@options.as_json
def ladder_change(project: Path, as_json: bool) -> None:
    """Audit the judges that are new or changed, and compare each with its old version item by item."""
    with showing_progress():
        audit = requal.ladder_change(project)
    if audit:
        _finish(audit, as_json)
    elif as_json:
        options.print_json({"schema": 1, "status": "unchanged", "calls": {"made": 0, "cached": 0}})
    else:
        click.echo("No judge or system has changed since the last run.")


@click.command()
@options.project
@click.option("--since", type=DAY, metavar="YYYY-MM-DD", help="The first day of items to regrade (UTC).")
@click.option("--until", type=DAY, metavar="YYYY-MM-DD", help="The last day of items to regrade.")
@click.option("--judge", metavar="NAME", help="Regrade only with this judge.")
@click.option(
    "--max-calls",
    type=click.IntRange(min=0),
    metavar="N",
    help="Stop after this many calls. The daily budget holds too.",
)
@options.as_json
def backfill(project: Path, since: datetime | None, until: datetime | None, as_json: bool, **choices: Any) -> None:
    """Grade earlier items again after a change of rubric. The old verdicts are kept, and compared with the new.

    \b
    requal backfill --since 2026-01-01 --max-calls 5000
    """
    from requal.cli.printing import print_lines

    with showing_progress():
        done = requal.backfill(
            project, since=since.date() if since else None, until=until.date() if until else None, **choices
        )
    lines = [f"{line.judge} regraded {counted(line.items, 'item')}; {line.remaining:,} left." for line in done.regraded]
    lines = [*(lines or ["There is nothing to regrade."]), *_bridge_lines(done.bridges)]
    lines += [
        *(f"Next: {step}" for step in done.next_steps),
        f"Calls: {done.calls.made:,} made, {done.calls.cached:,} cached.",
    ]
    print_lines(done, lines, as_json=as_json)
    if done.status == "incomplete":
        raise SystemExit(Interrupted.exit_code)


@click.command()
@options.project
@options.as_json
def announce(project: Path, as_json: bool) -> None:
    """Tell a Prefect server of new judges, systems and rubric versions, so that it starts their runs.

    It is meant for CI. The server is the one at PREFECT_API_URL."""
    from requal.cli.printing import print_lines

    changed = requal.announce(project)
    lines = [f"Announced {change}." for change in changed.described()]
    print_lines(changed, lines or ["Nothing has changed since requal.lock was written."], as_json=as_json)


@click.command()
@options.project
@click.option(
    "--port", type=click.IntRange(1, 65535), default=4200, show_default=True, help="The port of the local server."
)
def serve(project: Path, port: int) -> None:
    """Keep running, and start a run each night and whenever the judges or a rubric change.

    It uses the Prefect server at PREFECT_API_URL, or else starts one, with its UI, on 127.0.0.1.
    """
    for stop in (signal.SIGINT, signal.SIGTERM):  # A shell starts its background jobs with SIGINT ignored.
        signal.signal(stop, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        requal.serve(project, port=port)


def _finish(audit: "RunAudit", as_json: bool) -> None:
    from requal.cli.audits import print_audit
    from requal.cli.printing import say

    print_audit(audit, as_json=as_json)
    for line in () if as_json else _bridge_lines(audit.bridges):
        say(line)
    if audit.status == "incomplete":
        raise SystemExit(Interrupted.exit_code)


def _bridge_lines(bridges: Iterable["Bridge"]) -> Iterator[str]:
    for bridge in bridges:
        changed = f"{bridge.changed:,} of {counted(bridge.items, 'verdict')} differ from its last version's"
        against = f"; on {bridge.labelled:,} with labels, {bridge.fixed:,} fixed and {bridge.broken:,} broken"
        yield f"{bridge.judge} on {bridge.criterion}: {changed}{against if bridge.labelled else ''}."
