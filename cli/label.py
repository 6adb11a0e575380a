"""`requal label`."""

import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import requal
from requal.cli import options
from requal.wording import counted, printable

if TYPE_CHECKING:
    from requal.commands.label.progress import LabellingProgress
    from requal.commands.label.server import LabelServer


@click.command()
@options.project
@click.option("--kind", type=click.Choice(["human", "program", "model"]), required=True, help="Who makes the labels.")
@click.option(
    "--annotator",
    "annotators",
    multiple=True,
    metavar="NAME",
    help="A labeller, who gets a link of their own. Repeatable.",
)
@click.option(
    "--adjudicator",
    "adjudicators",
    multiple=True,
    metavar="NAME",
    help="A person who gets only the disputed and unclear items. Repeatable.",
)
@click.option("--overlap", type=click.FloatRange(0, 1), help="The share of items that two annotators both get.")
@click.option("--size", "-n", type=click.IntRange(min=0), help="If no sample is open, draw this many items.")
@click.option("--role", type=click.Choice(options.ROLES[1:]), help="The role that the labels are to prove.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8765,
    show_default=True,
    help="The port to listen on. 0 takes a free one.",
)
@click.option("--url", metavar="URL", help="The address of a proxy in front, as https://labels.example.com.")
@click.option(
    "--absent-after",
    type=click.FloatRange(0, min_open=True),
    default=10,
    show_default=True,
    metavar="MINUTES",
    help="After this long without an answer, a labeller's items go to the others.",
)
@click.option("--new-links", is_flag=True, help="Make new links, and end every earlier one.")
@options.as_json
def label(project: Path, as_json: bool, **choices: Any) -> None:
    """Label in the browser, alone or as a team. It serves until it is stopped, and saves each answer at once.

    \b
    requal label --kind human --annotator ada --annotator ben
    """
    with requal.label(project, **choices) as server, suppress(KeyboardInterrupt):
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        progress = server.progress()
        if as_json:
            about = {"port": server.port, "links": server.links, "organiser": server.organiser}
            drawn = {"drawn": server.drawn.added if server.drawn else 0, "progress": progress.model_dump(mode="json")}
            options.print_json({"schema": 1} | about | drawn)
        else:
            # Never wrapped, as a link broken over two lines cannot be copied.
            click.echo(printable("\n".join(_lines(server, progress))))
        sys.stdout.flush()
        server.wait()
    click.echo('Stopped, with every answer saved. Next: "requal run".', err=True)


def _lines(server: "LabelServer", progress: "LabellingProgress") -> Iterator[str]:
    if server.drawn:
        yield f"Drew {counted(server.drawn.added, 'item')} to label."
    if progress.left:
        yield f"The sample needs about {counted(progress.left, 'answer')}."
    elif not progress.doubtful:
        yield 'Nothing waits for a label. Run "requal run", or draw more with "requal sample --size N".'
    yield progress.headline
    yield from progress.notes
    yield "Give each person their own link:"
    yield from (f"  {name}: {link}" for name, link in server.links.items())
    yield "Keep this one, which shows the figures:"
    yield f"  organiser: {server.organiser}"
    yield "Press Ctrl+C to stop. The links work again after a restart."
