"""The `requal` command. Each subcommand imports what it needs only when it runs."""

import atexit
import gc
import io
import logging
import sys
from typing import Any

import click

from requal.cli import (
    access,
    authority,
    compare,
    init,
    judges,
    label,
    labels,
    monitoring,
    probe,
    remote,
    report,
    run,
    score,
    tune,
)
from requal.cli.failures import PrintableFormatter, reporting_failures
from requal.lazy_imports import in_command
from requal.version import VERSION


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        with reporting_failures():
            return super().invoke(ctx)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with reporting_failures():
            return super().parse_args(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(VERSION, prog_name="requal")
def main() -> None:
    """Find out which LLM judges may be trusted, for what, and keep the answer current.

    Start with "requal demo" to see an audit, "requal compare" if you have verdicts and labels in a table, or
    "requal init" to audit a judge of your own.

    \b
    Exit codes: 0 done or granted, 1 refused, 2 bad input or a damaged store, 3 inconclusive, 4 could not finish.
    """
    # The libraries make many lasting objects on import, which the collector at its usual pace keeps rescanning,
    # and scans once more on the way out.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    in_command.set()
    if isinstance(sys.stdout, io.TextIOWrapper):  # A terminal that lacks a character must not lose the result.
        sys.stdout.reconfigure(errors="backslashreplace")
    log, handler = logging.getLogger("requal"), logging.StreamHandler()
    handler.setFormatter(PrintableFormatter())
    log.handlers, log.propagate = [handler], False
    log.setLevel(logging.INFO)


for command in (
    compare.compare,
    run.demo,
    init.init,
    run.run,
    labels.sample,
    label.label,
    labels.labels,
    judges.try_judge,
    tune.tune,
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
    authority.start_afresh,
    remote.pull,
    remote.push,
    monitoring.nightly,
    monitoring.ladder_change,
    monitoring.backfill,
    monitoring.announce,
    monitoring.serve,
):
    main.add_command(command)
