"""A packet as one web page that needs nothing else: no server, no network."""

from pathlib import Path

from requal import files
from requal.config.rubric import Criterion
from requal.hashing import digest
from requal.labels.forms import codebook, templates
from requal.labels.forms.parts import TITLES, opinions, parts, turns
from requal.labels.packet import Entry, LabelPacket
from requal.pages import content_policy


def write_page(packet: LabelPacket, path: Path) -> None:
    criteria = {criterion.id: criterion for criterion in packet.codebook}
    versions = [criterion.version for criterion in packet.codebook]
    data = {
        # Browsers share one storage among local files, so saved answers are filed under the packet's own id.
        "id": digest(packet.name, packet.annotator, versions, [entry.token for entry in packet.entries]),
        "name": packet.name,
        "annotator": packet.annotator,
        "titles": TITLES,
        "criteria": [_criterion(criterion) for criterion in packet.codebook],
        "entries": [_entry(entry, criteria[entry.criterion]) for entry in packet.entries],
    }
    style, script = templates.source("page.css"), templates.source("page.js")
    text = templates.render(
        "page.html",
        packet=packet,
        instructions=codebook.INSTRUCTIONS[packet.purpose],
        data=data,
        style=style,
        script=script,
        policy=content_policy(style, script),
    )
    files.write_text(path, text)


def _criterion(criterion: Criterion) -> dict[str, object]:
    choices = codebook.choices(criterion)
    keys = codebook.keys(criterion)
    return {
        "id": criterion.id,
        "question": criterion.question,
        "choices": [{"word": word, "key": keys[word], "meaning": meaning} for word, meaning in choices.items()],
        "rules": criterion.rules,
        "examples": [
            {
                "case": example.case,
                "label": codebook.word(example.label, criterion),
                "parts": list(codebook.example_parts(example).items()),
                "why": example.why,
            }
            for example in criterion.examples
        ],
    }


def _entry(entry: Entry, criterion: Criterion) -> dict[str, object]:
    laid_out = {"conversation": turns(entry), "earlier_answers": opinions(entry, criterion)}
    shown = [(name, laid_out.get(name, text)) for name, text in parts(entry, criterion).items()]
    return {"token": entry.token, "criterion": entry.criterion, "parts": shown}
