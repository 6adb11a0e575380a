"""`requal gate`, `status`, `approve`, `revoke`, `unseal` and `start-afresh`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import requal
from requal.cli import options
from requal.wording import counted, slice_name

if TYPE_CHECKING:
    from requal.commands.status import Status

criterion = click.option("--criterion", metavar="ID", help="The criterion. Needed if the judge grades several.")
part = click.option(
    "--slice",
    multiple=True,
    callback=options.pairs,
    metavar="NAME=VALUE",
    help="One slice, such as language=tr, in place of all items. Repeat it to name a joint slice.",
)


def signed(command: Callable[..., None]) -> Callable[..., None]:
    command = click.option("--reason", required=True, metavar="TEXT", help="Why. It is kept in the record.")(command)
    return click.option("--by", required=True, metavar="NAME", help="Who decides this. It is kept in the record.")(
        command
    )


@click.command()
@options.project
@options.judge
@criterion
@click.option("--role", required=True, type=click.Choice(options.ROLES), help="The role that the judge must hold.")
@part
@click.option("--allow-synthetic", is_flag=True, help="Accept a grant that was made on synthetic data.")
@options.as_json
def gate(project: Path, as_json: bool, **asked: Any) -> None:
    """Ask whether a judge may be used for a role, as a step in CI.

    It exits 0 if the judge holds a grant, 1 if it is refused, and 3 if there is too little evidence to say.
    It needs only the config and requal.lock.

    \b
    requal gate --judge mini --criterion grounded --role monitoring
    """
    ruling = requal.gate(project, **asked)
    if as_json:
        options.print_json({"schema": 1} | ruling.model_dump(mode="json"))
    else:
        opening = {0: "Granted", 1: "Refused", 3: "Inconclusive"}[ruling.exit_code]
        what = f"{ruling.judge} for {ruling.role} on {ruling.criterion} ({slice_name(ruling.slice)})"
        line = f"{opening}: {what}: {ruling.reason}."
        click.echo("".join(character if character.isprintable() else " " for character in line))
    raise SystemExit(ruling.exit_code)


@click.command()
@options.project
@click.option("--judge", metavar="NAME", help="Show only this judge.")
@options.as_json
def status(project: Path, judge: str | None, as_json: bool) -> None:
    """Show the role that each judge holds, when it expires, and what holds the judge back."""
    _print_status(requal.status(project, judge=judge), as_json)


@click.command()
@options.project
@options.judge
@criterion
@click.option(
    "--role",
    type=click.Choice(options.ROLES[1:]),
    default="release_blocking",
    show_default=True,
    help="The role to approve.",
)
@part
@signed
@options.as_json
def approve(project: Path, as_json: bool, **asked: Any) -> None:
    """Approve a judge for blocking releases, or lift a revocation. The evidence must support the role.

    \b
    requal approve --judge strong --by ada --reason "read the 12 disagreements"
    """
    _print_status(requal.approve(project, **asked), as_json, is_act=True)


@click.command()
@options.project
@options.judge
@click.option("--criterion", metavar="ID", help="The criterion. Default: all that the judge grades.")
@click.option(
    "--role",
    type=click.Choice(options.ROLES[1:]),
    default="diagnostic",
    help="The lowest role to take away. Default: all of them.",
)
@part
@signed
@options.as_json
def revoke(project: Path, as_json: bool, **asked: Any) -> None:
    """Take a role away from a judge, with the roles above it. Only "requal approve" gives it back.

    \b
    requal revoke --judge mini --by ada --reason "passes invented citations"
    """
    _print_status(requal.revoke(project, **asked), as_json, is_act=True)


@click.command()
@options.project
@signed
@options.as_json
def unseal(project: Path, by: str, reason: str, as_json: bool) -> None:
    """Let reports show the labelled items that they keep hidden.

    Half of the items that decide a grant are sealed, so that no judge can be fitted to them. Unsealing them is
    logged, and a judge that is edited afterwards needs newer labels.

    \b
    requal unseal --by ada --reason "checking the labels for mistakes"
    """
    from requal.cli.printing import print_lines

    done = requal.unseal(project, by=by, reason=reason)
    told = f'Unsealed {counted(done.items, "labelled item")}. The next "requal run" lists their disagreements.'
    print_lines(done, [told, "A judge that is edited from now on needs newer labels."], as_json=as_json)


@click.command("start-afresh")
@options.project
@options.as_json
def start_afresh(project: Path, as_json: bool) -> None:
    """Let runs go on after the store was lost.

    It gives up the grants and suspensions in requal.lock of which the store has no record. Revocations stay.
    Restore the store instead if you can, as it holds the labels and the judges' history.
    """
    from requal.cli.printing import print_lines
    from requal.records.lock_checks import grant_name

    done = requal.start_afresh(project)
    lines = [f"Gave up {grant_name(grant)}: {grant.reason or grant.state}." for grant in done.given_up]
    closing = 'Now run "requal run".' if lines else "The ledger holds all that requal.lock does, so nothing changed."
    print_lines(done, [*lines, closing], as_json=as_json)


def _print_status(status: "Status", as_json: bool, *, is_act: bool = False) -> None:
    """After an approval or a revocation, the nightly checks are beside the point."""
    from requal.cli.printing import print_lines, print_table, say

    if as_json:
        print_lines(status, [], as_json=True)
        return
    alike = _alike(status)
    reasons = list(dict.fromkeys(key[-1] for key in alike if key[-1]))
    rows = [
        [judge, criterion, ", ".join(slices), role, expires, f"[{reasons.index(reason) + 1}]" if reason else ""]
        for (judge, criterion, role, expires, reason), slices in alike.items()
    ]
    print_table(["judge", "criterion", "slice", "role", "expires", "held back by"], rows)
    if reasons:
        say()
    for number, reason in enumerate(reasons, start=1):
        say(f"[{number}] {reason.rstrip('.')}.", hanging=4)
    lines = list(dict.fromkeys(row.member_warning for row in status.authority if row.revoked_members))
    lines += [
        f"{check.judge} on {check.criterion}, {check.check.replace('_', ' ')} ({check.time[:10]}): {check.reason}."
        for check in (() if is_act else status.checks)
    ]
    if status.new_answers:
        lines.append(f'"requal label" has saved {counted(status.new_answers, "new answer")}. Next: "requal run".')
    if is_act:
        lines.append("Next: commit requal.lock, so that CI sees this.")
    print_lines(status, ["", *lines] if lines else [], as_json=False)


def _alike(status: "Status") -> dict[tuple[str, str, str, str, str], list[str]]:
    """Slices that stand alike share a row."""
    slices: dict[tuple[str, str, str, str, str], list[str]] = {}
    for row in status.authority:
        role = row.role + " (synthetic)" * row.synthetic + f" ({row.excluded:,} excluded)" * bool(row.excluded)
        expires = f"{row.expires:%Y-%m-%d}" if row.expires else ""
        named = not row.next_role or row.holds_back.startswith(row.next_role)
        reason = row.holds_back if named else f"{row.next_role}: {row.holds_back}"
        slices.setdefault((row.judge, row.criterion, role, expires, reason), []).append(slice_name(row.slice))
    return slices
