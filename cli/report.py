"""`requal report`."""

from pathlib import Path

import click

import requal
from requal.cli import options
from requal.wording import printable


@click.command()
@options.project
@options.public
@click.option("--markdown", is_flag=True, help="Print the summary as Markdown, for a pull request.")
@options.details
@options.as_json
def report(project: Path, public: bool, markdown: bool, details: bool, as_json: bool) -> None:
    """Say what may be used today, and write the last run's report again. Nothing is graded.

    \b
    requal report --details
    requal report --public
    requal report --markdown > comment.md
    """
    from requal.cli.audits import print_answer
    from requal.cli.printing import say

    if markdown and as_json:
        raise click.UsageError("Give --markdown or --json, not both.")
    audit = requal.write_report(project, public=public)
    if as_json:
        options.print_json(audit.to_dict())
    elif markdown:
        click.echo(printable(audit.to_markdown()), nl=False)
    else:
        print_answer(audit, details=details)
        say(f"Report of run {audit.run}: {audit.report}")
