"""The `requal` command. Each subcommand imports what it needs only when it runs."""

import atexit
import gc
import io
import logging
import sys
from typing import Any

import click

from requal.cli import access, authority, compare, init, judges, labels, monitoring, probe, report, run, score
from requal.errors import RequalError
from requal.version import VERSION


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except RequalError as error:
            click.echo(str(error), err=True)
            ctx.exit(error.exit_code)
        except OSError as error:
            if error.filename is None:
                raise
            click.echo(f"{error.filename}: {error.strerror}.\nCheck the path, its permissions and the disk.", err=True)
            ctx.exit(2)
        except KeyboardInterrupt:
            click.echo("Stopped. Run the same command again to resume.", err=True)
            ctx.exit(130)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(VERSION, prog_name="requal")
def main() -> None:
    """Find out which LLM judges may be trusted, for what, and keep the answer current.

    \b
    Exit codes: 0 done or granted, 1 refused, 2 bad input, 3 inconclusive, 4 could not finish (run it again).
    """
    # The libraries make many lasting objects on import, which the collector at its usual pace keeps rescanning,
    # and scans once more on the way out.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):  # A terminal that lacks a character must not lose the result.
        sys.stdout.reconfigure(errors="backslashreplace")
    log = logging.getLogger("requal")
    log.handlers, log.propagate = [logging.StreamHandler()], False
    log.setLevel(logging.INFO)


for command in (
    compare.compare,
    run.demo,
    init.init,
    run.run,
    labels.sample,
    labels.labels,
    judges.try_judge,
    judges.request,
    probe.probe,
    report.report,
    access.sql,
    access.export,
    access.schema,
    score.score,
    authority.gate,
    authority.status,
    authority.approve,
    authority.revoke,
    authority.unseal,
    monitoring.nightly,
    monitoring.ladder_change,
    monitoring.backfill,
    monitoring.announce,
    monitoring.serve,
):
    main.add_command(command)
