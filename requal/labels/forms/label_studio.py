"""A packet as Label Studio's tasks and labelling config. Users' text is only ever in the tasks, shown as plain text."""

import json
from pathlib import Path

from requal import files
from requal.labels.forms import codebook, templates
from requal.labels.forms.columns import LABEL, NOTES, TOKEN
from requal.labels.forms.parts import TITLES, as_columns
from requal.labels.packet import LabelPacket


def write_config(packet: LabelPacket, path: Path) -> None:
    names, _ = as_columns(packet)
    titles = {name: TITLES[name] for name in names}
    text = templates.render("label-studio.xml.j2", parts=titles, choices=_shared(packet), label=LABEL, notes=NOTES)
    files.write_text(path, text)


def write_tasks(packet: LabelPacket, path: Path) -> None:
    shared = _shared(packet)
    keys = {criterion.id: codebook.keys(criterion).items() for criterion in packet.codebook}
    asked = {
        criterion.id: {
            "question": criterion.question,
            "codebook": f"{codebook.INSTRUCTIONS[packet.purpose]}\n\n{codebook.as_text([criterion])}",
            **({} if shared else {"choices": [{"value": word, "hotkey": key} for word, key in keys[criterion.id]]}),
        }
        for criterion in packet.codebook
    }
    names, rows = as_columns(packet)
    tasks = [
        {"data": {TOKEN: entry.token, **dict(zip(names, texts, strict=True)), **asked[entry.criterion]}}
        for entry, texts in zip(packet.entries, rows, strict=True)
    ]
    files.write_text(path, json.dumps(tasks, ensure_ascii=False, indent=1))


def _shared(packet: LabelPacket) -> tuple[tuple[str, str], ...]:
    """The choices and their keys, if all criteria have the same. Otherwise each task brings its own."""
    offered = {tuple(codebook.keys(criterion).items()) for criterion in packet.codebook}
    return offered.pop() if len(offered) == 1 else ()
