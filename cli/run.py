"""`requal run` and `demo`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

import requal
from requal.cli import options
from requal.cli.progress import showing_progress
from requal.errors import Interrupted
from requal.wording import counted

if TYPE_CHECKING:
    from requal.commands.estimate import DryRun


@click.command()
@options.project
@click.option("--dry-run", is_flag=True, help="Estimate calls, tokens and cost. Send and write nothing.")
@click.option("--retry-errors", is_flag=True, help="Grade again the items on which a judge crashed.")
@click.option("--prefect", is_flag=True, help="Run as a Prefect flow, with artifacts, even when no server is set.")
@options.public
@options.details
@options.as_json
def run(
    project: Path, dry_run: bool, retry_errors: bool, prefect: bool, public: bool, details: bool, as_json: bool
) -> None:
    """Audit the project's judges, and write the report.

    It reads the sources and labels, has each judge grade the labelled items, tests the good ones for bias, and grants
    the roles that the evidence supports. Without labels, it draws a sample to label. Unchanged work is skipped."""
    from requal.cli.audits import print_audit
    from requal.cli.printing import print_lines

    if dry_run:
        planned = requal.estimate(project)
        print_lines(planned, _estimate_lines(planned), as_json=as_json)
        return
    with showing_progress():
        audit = requal.run(project, retry_errors=retry_errors, public=public, prefect=prefect)
    print_audit(audit, as_json=as_json, details=details)
    if audit.status == "incomplete":
        raise SystemExit(Interrupted.exit_code)


@click.command()
@click.argument("folder", type=click.Path(path_type=Path, file_okay=False), required=False)
@click.option("--project", type=click.Path(path_type=Path, file_okay=False), metavar="DIR", help="The same as FOLDER.")
@options.details
@options.as_json
def demo(folder: Path | None, project: Path | None, details: bool, as_json: bool) -> None:
    """Audit scripted judges of a support assistant, in FOLDER (default: requal-demo)."""
    from requal.cli.audits import print_audit

    with showing_progress():
        audit = requal.demo(folder or project or "requal-demo")
    print_audit(audit, as_json=as_json, details=details)


def _estimate_lines(planned: "DryRun") -> Iterator[str]:
    for line in planned.estimates:
        tokens = f"about {line.input_tokens:,} tokens in and {line.output_tokens:,} out"
        cost = "no price set" if line.cost is None else f"cost {line.cost:.4g}"
        calls = f"{counted(line.calls, 'call')} ({line.cached:,} more cached)"
        yield f"{line.judge}, {line.step}: {calls}, {tokens}, {cost}."
    if any(line.step == "probe" for line in planned.estimates):
        yield "Only judges that reach monitoring are probed. A flagged probe is rerun, at a cost not counted here."
    if planned.estimates and not any(line.calls or line.cached for line in planned.estimates):
        yield "Judges are not called until there are labels, so estimate again once you have imported some."
    total = "" if planned.cost is None else f", costing about {planned.cost:.4g}"
    yield f"A run would make {counted(planned.calls, 'call')}{total}. Nothing was sent or written."
