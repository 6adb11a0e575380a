"""Dealing questions out to labellers, and writing their packets."""

import base64
import hashlib
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any

from requal.config.project import Project
from requal.config.settings import PacketFormat
from requal.content import Content
from requal.errors import InputError
from requal.hashing import digest
from requal.labels.forms.write import saved_sheets, write_packet
from requal.labels.packet import Entry, LabelPacket, Opinion, Purpose
from requal.labels.resolution import material_claims
from requal.records.base import Record
from requal.store.tables import ASSIGNMENTS
from requal.store.workspace import Workspace
from requal.wording import counted

PREFIXES: dict[Purpose, str] = {"label": "round", "adjudication": "adjudication", "review": "review"}


@dataclass(frozen=True)
class Question:
    item: str
    revision: str
    criterion: str
    claim: str | None = None
    opinions: tuple[Opinion, ...] = ()

    @classmethod
    def from_row(cls, row: dict[str, Any]) -> "Question":
        opinions = tuple(Opinion(**opinion) for opinion in row.get("opinions", ()))
        return cls(row["item"], row["revision"], row["criterion"], row.get("claim"), opinions)

    @property
    def key(self) -> tuple[str, str, str | None]:
        return self.revision, self.criterion, self.claim


class WrittenPacket(Record):
    name: str
    annotator: str
    entries: int
    """Those still to be answered."""
    files: list[str]
    items: int = 0
    """Fewer than the entries where an item is asked about several criteria or claims."""
    filled: str | None = None
    """One of its files that holds answers which have not been imported."""


def labelling_task(packet: WrittenPacket) -> str:
    """Who is to label how much, as the start of a sentence. A default name stands for nobody in particular."""
    people = {"labeller": "", "reviewer": "", "adjudicator": "ask a second person to "}
    items = packet.items or packet.entries
    questions = f" ({packet.entries:,} questions)" if packet.entries > items else ""
    return f"{people.get(packet.annotator, f'ask {packet.annotator} to ')}label {counted(items, 'item')}{questions}"


def issue_packets(
    space: Workspace,
    questions: Sequence[Question],
    purpose: Purpose,
    *,
    annotators: Sequence[str] = (),
    overlap: float = 0,
    formats: Collection[PacketFormat] = (),
) -> list[WrittenPacket]:
    """Assign the questions that are on no packet yet, and write every packet that holds one.

    Naming `annotators` also deals them what is waiting on other people's packets.
    """
    sampling = space.project.settings.sampling
    contents = space.contents({question.revision for question in questions})
    if purpose == "label":
        questions = [part for question in questions for part in by_claim(space.project, question, contents)]

    def assigned() -> list[dict[str, Any]]:
        rows = space.db.rows("samples/assigned", purpose=purpose)
        return [row for row in rows if not annotators or row["annotator"] in annotators]

    taken = {(row["revision"], row["criterion"], row["claim"]) for row in assigned()}
    waiting = [question for question in questions if question.key not in taken]
    space.append(ASSIGNMENTS, _deal(space, waiting, purpose, annotators or sampling.annotators, overlap))

    by_key = {question.key: question for question in questions}
    packets = []
    for name, group in groupby(assigned(), key=lambda row: row["packet"]):
        rows = [row for row in group if (row["revision"], row["criterion"], row["claim"]) in by_key]
        asked = [by_key[row["revision"], row["criterion"], row["claim"]] for row in rows]
        entries = [entry_for(space.project, row, one, contents) for row, one in zip(rows, asked, strict=True)]
        if entries:
            codebook = tuple(c for c in space.project.criteria.values() if any(e.criterion == c.id for e in entries))
            packet = LabelPacket(name, rows[0]["annotator"], purpose, codebook, tuple(entries))
            folder = space.project.root / "packets"
            filled = _filled_sheet(packet, folder) if purpose == "label" else None
            files = [str(path) for path in write_packet(packet, folder, formats or sampling.formats)]
            counts = {"entries": len(entries), "items": len({question.item for question in asked})}
            packets.append(WrittenPacket(name=name, annotator=packet.annotator, files=files, filled=filled, **counts))
    return packets


def _filled_sheet(packet: LabelPacket, folder: Path) -> str | None:
    """A sheet that was filled in where it lies. A claim is asked until its whole item is done, so it tells nothing."""
    waiting = {entry.token for entry in packet.entries if not entry.claim}
    for path in saved_sheets(packet, folder):
        from requal.labels.forms.read import read_packet  # seldom needed, and slow to import

        with suppress(InputError, OSError):  # An import says what is wrong with it.
            returned = read_packet(path)
            if returned and any(answer.token in waiting for answer in returned.answers):
                return str(path)
    return None


def by_claim(project: Project, question: Question, contents: Mapping[str, Content]) -> list[Question]:
    if project.criteria[question.criterion].design != "claims":
        return [question]
    return [replace(question, claim=claim) for claim in material_claims(contents[question.revision])] or [question]


def _deal(
    space: Workspace, questions: Sequence[Question], purpose: Purpose, annotators: Sequence[str], overlap: float
) -> list[dict[str, Any]]:
    """In turn, so that who labels an item has nothing to do with its system or slice."""
    project, annotators = space.project, list(dict.fromkeys(annotators))
    batch = space.db.first("samples/packet_count", purpose=purpose)["n_batches"] + 1
    slugs = [re.sub(r"\W+", "-", name.lower()).strip("-")[:40] for name in annotators]
    names = [
        f"{PREFIXES[purpose]}-{batch}-{slug}"
        if slug and slugs.count(slug) == 1
        else f"{PREFIXES[purpose]}-{batch}-{i + 1}"
        for i, slug in enumerate(slugs)
    ]
    places = {item: place for place, item in enumerate(dict.fromkeys(question.item for question in questions))}
    rows: list[dict[str, Any]] = []
    for question in questions:
        place, team = places[question.item], len(annotators)
        hands = [place % team]
        if team > 1 and place < round(overlap * len(places)):
            hands.append((place + 1 + place // team % (team - 1)) % team)
        rows += (assignment(project, question, purpose, names[hand], annotators[hand]) for hand in hands)
    return rows


def assignment(project: Project, question: Question, purpose: Purpose, packet: str, annotator: str) -> dict[str, Any]:
    """The row of `assignments` that puts a question on a packet."""
    criterion, entry = project.criteria[question.criterion], (project.settings.seed, packet, question.key)
    shuffled = criterion.design == "pairwise" and purpose == "label"
    return {
        "token": packet_id(*entry, criterion.version),
        "packet": packet,
        "purpose": purpose,
        "annotator": annotator,
        "item": question.item,
        "revision": question.revision,
        "criterion": criterion.id,
        "claim": question.claim,
        "criterion_version": criterion.version,
        "rubric_version": project.rubric_of(criterion.id).version,
        "order_shown": ("AB", "BA")[_noise(*entry)[-1] % 2] if shuffled else None,
    }


def packet_id(*named: object) -> str:
    """An id for seed, packet, question and codebook. With the codebook, it means nothing under another question."""
    return "k" + base64.b32encode(_noise(*named)).decode().lower()[:11]


def _noise(*named: object) -> bytes:
    return hashlib.sha256(digest(*named).encode()).digest()


def entry_for(project: Project, row: Mapping[str, Any], question: Question, contents: Mapping[str, Content]) -> Entry:
    """What the labeller of an assignment may see."""
    whole = contents[question.revision]
    content = whole.only(project.criteria[question.criterion].fields)
    if row["order_shown"] == "BA":
        content = replace(content, output=content.output_b or "", output_b=content.output)
    claim = material_claims(whole).get(question.claim) if question.claim else None
    return Entry(row["token"], question.criterion, content, claim, question.opinions)


class Packets(Record):
    packets: list[WrittenPacket]
