"""`requal sample` and `requal labels`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import requal
from requal.cli import options
from requal.cli.progress import showing_progress
from requal.wording import capitalised, counted, percent

if TYPE_CHECKING:
    from requal.commands.adjudicate import Adjudication
    from requal.commands.import_labels import Imported
    from requal.commands.sample import Sample
    from requal.labels.assignment import Packets

RATE_ORIGINS = {
    "given": "as you gave it",
    "labels": "by the labels so far",
    "judge": "by the judge's own verdicts",
    "assumed": "a guess: give yours with --failure-rate",
}

formats = click.option(
    "--format",
    "formats",
    multiple=True,
    type=click.Choice(["html", "xlsx", "csv", "label-studio"]),
    help="A form to write the packet in. Repeatable. Default: html, xlsx and csv.",
)


@click.command()
@options.project
@click.option("--size", "-n", type=click.IntRange(min=0), help="Draw this many more items.")
@click.option("--role", type=click.Choice(options.ROLES[1:]), help="Size the sample to prove this role.")
@click.option("--failure-rate", type=float, metavar="SHARE", help="The share of outputs that you expect to fail.")
@click.option(
    "--split",
    type=click.Choice(["development", "qualification", "acceptance"]),
    default="qualification",
    help="The split to draw from. Default: qualification, which decides on grants.",
)
@click.option("--slice", multiple=True, callback=options.pairs, metavar="NAME=VALUE", help="Draw from this slice.")
@click.option("--annotator", "annotators", multiple=True, metavar="NAME", help="Write a packet for each. Repeatable.")
@click.option("--overlap", type=click.FloatRange(0, 1), help="The share of items that two annotators both get.")
@click.option(
    "--screen", multiple=True, metavar="JUDGE", help="Call this judge to guide a development draw. Repeatable."
)
@click.option("--no-screen", is_flag=True, help="Guide a development draw only by verdicts that cost nothing.")
@formats
@options.as_json
def sample(project: Path, as_json: bool, screen: tuple[str, ...], no_screen: bool, **choices: Any) -> None:
    """Draw items to label, and write them as packets that show no verdict.

    \b
    requal sample --role monitoring --annotator ada --annotator ben
    requal sample --split development --size 60
    """
    from requal.cli.printing import print_lines

    if screen and no_screen:
        raise click.UsageError("Give --screen or --no-screen, not both.")
    with showing_progress():
        drawn = requal.sample(project, screen=() if no_screen else screen or None, **choices)
    print_lines(drawn, [*_sample_lines(drawn), *_packet_lines(drawn, "Nothing waits for a label.")], as_json=as_json)


@click.group()
def labels() -> None:
    """Import labels, and settle the items that have no agreed label."""


@labels.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@options.project
@click.option("--kind", type=click.Choice(["human", "program", "model"]), required=True, help="Who made the labels.")
@click.option("--annotator", metavar="NAME", help="Who labelled. Default: the packet's labeller, or the file's name.")
@click.option("--criterion", metavar="ID", help="For a table that is not a packet: the criterion of every row.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    callback=options.pairs,
    metavar="FIELD=COL",
    help="The table's column for a field, as in label=verdict.",
)
@click.option("--blind", is_flag=True, help="Declare that the table's labels were made without seeing a verdict.")
@click.option(
    "--reconfirm",
    is_flag=True,
    help="Take the file as its labeller's last word, valid for the items and rubric as they are now.",
)
@options.values
@options.encoding
@options.as_json
def import_labels(file: Path, as_json: bool, **choices: Any) -> None:
    """Import a filled packet, or a table with the columns id and label. If any row is bad, none is imported.

    \b
    requal labels import done.xlsx --kind human --annotator ada
    """
    from requal.cli.printing import print_lines

    done = requal.import_labels(file, **choices)
    print_lines(done, _import_lines(done), as_json=as_json)


@labels.command()
@options.project
@click.option("--annotator", default="adjudicator", metavar="NAME", help="Who will rule: a second person.")
@click.option("--excluded", is_flag=True, help="Also ask about the items that were set aside.")
@formats
@options.as_json
def adjudicate(project: Path, as_json: bool, **choices: Any) -> None:
    """Write a packet of the doubtful items: disputed, marked "cannot tell", withdrawn or skipped.

    \b
    requal labels adjudicate --annotator cleo
    """
    from requal.cli.printing import print_lines

    written = requal.adjudicate(project, **choices)
    print_lines(written, _adjudication_lines(written, choices["annotator"]), as_json=as_json)


@labels.command()
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@options.project
@click.option("--by", required=True, metavar="NAME", help="Who decides this.")
@click.option("--reason", required=True, metavar="TEXT", help="Why nobody can label them.")
@click.option("--criterion", metavar="ID", help="The criterion, if an item is doubtful on several.")
@click.option("--system", metavar="NAME", help="The item's system, where several share an id.")
@options.as_json
def exclude(project: Path, as_json: bool, **choices: Any) -> None:
    """Set aside doubtful items that nobody can label, by their ids or packet_ids. It is logged.

    \b
    requal labels exclude q17 q52 --by cleo --reason "The question is cut off"
    """
    from requal.cli.printing import print_lines

    done = requal.exclude(project, **choices)
    print_lines(
        done, [f"Excluded {counted(len(done.excluded), 'item')}.", *_next_lines(done.doubtful)], as_json=as_json
    )


@labels.command()
@options.project
@options.judge
@click.option("--queue", is_flag=True, help="Review the items that the judge left undecided instead.")
@click.option(
    "--recent",
    type=click.IntRange(min=1),
    metavar="N",
    help="Review its N latest verdicts on unlabelled items instead.",
)
@click.option("--annotator", default="reviewer", metavar="NAME", help="Who will review.")
@formats
@options.as_json
def review(project: Path, as_json: bool, **choices: Any) -> None:
    """Write a packet of a judge's disagreements with the labels. Reviews are not blind, and enter no estimate."""
    from requal.cli.printing import print_lines

    written = requal.review(project, **choices)
    print_lines(written, _packet_lines(written, "There is nothing to review."), as_json=as_json)


def _sample_lines(drawn: "Sample") -> Iterator[str]:
    whole = f"{drawn.selected:,} of the {drawn.split} split's {drawn.population:,}"
    strata = f", in {drawn.strata:,} strata" if drawn.strata > 1 else ""
    yield f"Drew {counted(drawn.added, 'more item')}. The sample holds {whole}{strata}."
    if drawn.extra_high_risk:
        yield f"{drawn.extra_high_risk:,} came on top of the {drawn.asked:,} asked for, because they are high risk."
    if drawn.extra_spread:
        yield f"{drawn.extra_spread:,} came on top of the {drawn.asked:,} asked for, so that no stratum is left out."
    if drawn.added < drawn.asked:
        yield f"{drawn.asked:,} were wanted, but no more are left to draw. For the rest, add items to the sources."
    if drawn.split == "qualification" and drawn.selected and not (drawn.asked or drawn.packets):
        higher = options.ROLES[options.ROLES.index(drawn.role) + 1 :]
        ways = f"--role {higher[0]} draws for the next role, and --size N" if higher else "--size N"
        yield f"No run so far has left {drawn.role} open for more labels to settle. {ways} draws more in any case."
    elif drawn.split == "qualification" and drawn.selected:
        yield from _reach_lines(drawn)
    if drawn.split == "development" and drawn.added:
        yield from _purpose_lines(drawn)
    if not drawn.added and drawn.packets:
        yield "Label what is waiting first, or draw more with --size."


def _purpose_lines(drawn: "Sample") -> Iterator[str]:
    """What development labels are for, and where they were drawn."""
    yield 'These labels are for improving a judge, with "requal try" and "requal tune". They count towards no role.'
    if drawn.suspects:
        whose = f"By the verdicts of {', '.join(drawn.guided_by)}"
        yield (
            f"{whose}, {drawn.suspects:,} of them are likely failures or hard to judge, where an even draw would hold "
            f"about {drawn.suspects_if_even:,}. Each label is weighted, so that rates still describe the whole split."
        )
    elif drawn.guided_by:
        yield f"The draw is even, as no verdict of {', '.join(drawn.guided_by)} pointed to a failure or a hard item."
    elif drawn.selected < drawn.population:
        yield "The draw is even, as there were no verdicts to guide it. --screen JUDGE gets some for the next one."


def _reach_lines(drawn: "Sample") -> Iterator[str]:
    """What a sample of this size can and cannot prove."""
    if drawn.failure_rate_from:
        rate = f"{percent(drawn.failure_rate)} ({RATE_ORIGINS[drawn.failure_rate_from]})"
        yield f"At a failure rate of {rate}, it should hold about {counted(drawn.expected_failures or 0, 'failure')}."
        refusal = f", and refuse a judge that passes {drawn.misses_to_refuse} of them" if drawn.misses_to_refuse else ""
        yield f"It can measure how often the product fails{refusal}."
    if drawn.best_bound:
        reach = f"A flawless judge's false passes would be bounded at {percent(drawn.best_bound)}"
        yield f"{reach}: at best, {drawn.can_prove}."
    if drawn.labels_for_role and drawn.labels_for_role > drawn.selected:
        is_short = options.ROLES.index(drawn.can_prove) < options.ROLES.index(drawn.role)
        opening = "It cannot prove" if is_short else "Only a nearly flawless judge would prove"
        yield f"{opening} {drawn.role}. A good one takes about {counted(drawn.labels_for_role, 'label')} in all."


def _packet_lines(written: "Packets", none: str) -> Iterator[str]:
    from requal.labels.assignment import labelling_task

    for packet in written.packets:
        yield f"{capitalised(labelling_task(packet))}, in any one of these files:"
        yield from (f"  {file}" for file in packet.files)
    yield 'Next: "requal labels import FILE --kind human" for each filled packet.' if written.packets else none


def _import_lines(done: "Imported") -> Iterator[str]:
    yield f"Read {counted(done.read, 'label')}: {done.added} new, {done.corrected} corrected, {done.unchanged} known."
    if done.corrected:
        yield f"The corrections replace earlier answers by {', '.join(done.corrected_for)}."
    if done.withdrawn:
        yield f"Withdrew {counted(done.withdrawn, 'earlier answer')} that the file has cleared."
    if older := done.superseded + done.left_blank:
        kept = f"Kept {counted(older, 'answer')} that this file changes or lacks, as it seems to be an older one."
        yield f"{kept} If it is the latest, import it again with --reconfirm."
    if done.stale:
        yield f"The project has {counted(done.stale, 'stale label')}: the text or the rubric has changed."
    yield from _next_lines(done.doubtful, only_development=0 < done.read == done.development)


def _next_lines(doubtful: int, *, only_development: bool = False) -> Iterator[str]:
    if doubtful:
        items = counted(doubtful, "doubtful item")
        yield f'Next: ask a second person to settle {items}, with "requal labels adjudicate".'
    if only_development:
        yield 'Next: "requal try --judge NAME" shows a judge\'s errors, and "requal tune" looks for a better one.'
    else:
        yield 'Next: "requal run".'


def _adjudication_lines(written: "Adjudication", annotator: str) -> Iterator[str]:
    from requal.records.labels import doubt_lines

    yield from doubt_lines(written.doubtful)
    if written.for_another:
        seen = f"{counted(written.for_another, 'item')} cannot go to {annotator}, who has already been asked."
        yield f'{seen} Name someone else with --annotator, or set them aside with "requal labels exclude".'
    if written.packets or not written.for_another:
        yield from _packet_lines(written, "No disagreement is open, and no other item is doubtful.")
