"""A small blind packet of both versions' answers, and the difference that its labels give."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from pydantic import BaseModel, ValidationError

from requal.commands.score.scores import SpotCheck
from requal.config.rubric import Criterion
from requal.config.sources import LabelKind
from requal.errors import InputError, quoted
from requal.files import write_text
from requal.hashing import digest
from requal.labels.assignment import packet_id
from requal.labels.forms.read import read_packet
from requal.labels.forms.write import write_packet
from requal.labels.packet import Entry, LabelPacket
from requal.records.base import Measure
from requal.stats.changes import FAILED, PASSED, UNDECIDED, Pairs
from requal.stats.spot_checks import draw_pairs, labelled_difference
from requal.store.workspace import Workspace

OUTCOMES = {True: PASSED, False: FAILED, None: UNDECIDED}


class DrawnPair(BaseModel):
    contents: str
    tokens: tuple[str, str]
    """The packet's ids of the baseline's answer and the new one."""
    outcomes: tuple[int, int]
    """The judge's, when the packet was drawn."""
    cluster: str
    weight: float


class PacketKey(BaseModel):
    """What a labeller must not see. It keeps the draw, so that labels outlast a judge that changes its mind."""

    pairs: list[DrawnPair]


class SpotChecks:
    """The packets of one comparison. They are named after the texts of all its pairs, and so fit no other."""

    def __init__(self, space: Workspace, criterion: Criterion) -> None:
        self._space, self._criterion, self._seed = space, criterion, space.project.settings.seed
        self._pairs = space.db.arrays("scoring/pairs_to_draw", seed=self._seed)
        self._name = f"change-{digest(sorted(self._pairs['contents']), criterion.id, criterion.version)[:10]}"
        self._folder = space.project.root / "packets"

    def write(self, size: int) -> list[Path]:
        """Nothing if every answer is the same in both versions."""
        name = f"{self._name}-{size}"
        path = self._folder / "keys" / f"{name}.json"
        key = _read_key(path) if path.exists() else self._draw(name, size)
        if not key.pairs:
            return []
        write_text(path, key.model_dump_json())
        rows = self._pairs
        revisions = dict(
            zip(rows["contents"], zip(rows["baseline_revision"], rows["revision"], strict=True), strict=True)
        )
        shown = sorted(entry for pair in key.pairs for entry in zip(pair.tokens, revisions[pair.contents], strict=True))
        contents, criterion = self._space.contents(revision for _, revision in shown), self._criterion
        entries = [Entry(token, criterion.id, contents[revision].only(criterion.fields)) for token, revision in shown]
        packet = LabelPacket(name, "labeller", "label", (criterion,), tuple(entries))
        return write_packet(packet, self._folder, self._space.project.settings.sampling.formats)

    def read(self, files: Sequence[Path], kind: LabelKind, encoding: str | None) -> SpotCheck:
        """An answer on which labellers differ counts as unlabelled."""
        keys = [_read_key(path) for path in sorted((self._folder / "keys").glob(f"{self._name}-*.json"))]
        owners = {token: key for key in keys for pair in key.pairs for token in pair.tokens}
        given: dict[str, set[int]] = defaultdict(set)
        key = None
        for file in files:
            returned = read_packet(file, encoding=encoding or "utf-8")
            if returned is None or not returned.answers:
                fix = 'Give the packet that "--packet" wrote, with its "label" column filled in.'
                raise InputError("it holds no labels on a packet.", fix, file=file)
            for answer in returned.answers:
                key = key or owners.get(answer.token)
                if key is None or owners.get(answer.token) is not key:
                    cause = f"packet_id {quoted(answer.token)} is not on the packet drawn from these outputs."
                    fix = "Give one packet's labels, with the outputs, the rubric and packets/keys/ as they were then."
                    raise InputError(cause, fix, file=file, row=answer.row)
                if not answer.blind:
                    cause = "this label was made with a prediction on show."
                    raise InputError(cause, "Label the packet without predictions.", file=file, row=answer.row)
                given[answer.token].add(self._outcome(answer.label or "", file, answer.row))
        assert key
        agreed = {token: next(iter(outcomes)) for token, outcomes in given.items() if len(outcomes) == 1}
        labels = np.array([[agreed.get(token, UNDECIDED) for token in pair.tokens] for pair in key.pairs])
        verdicts = np.array([pair.outcomes for pair in key.pairs])
        clusters = np.unique([pair.cluster for pair in key.pairs], return_inverse=True)[1]
        labelled = Pairs(labels[:, 0], labels[:, 1], np.zeros(len(labels), dtype=bool), clusters)
        weights = np.array([pair.weight for pair in key.pairs])
        return SpotCheck(
            kind=kind,
            pairs=len(labelled),
            labelled=(~labelled.undecided).sum(),
            difference=Measure.of(labelled_difference(labelled, weights, len(self._pairs["draw"])), len(labelled), ""),
            overturned=((labels != verdicts) & (labels != UNDECIDED) & (verdicts != UNDECIDED)).sum(),
        )

    def _draw(self, name: str, size: int) -> PacketKey:
        rows = self._pairs
        chosen, weights = draw_pairs(Pairs(rows["old"], rows["new"], rows["same"], rows["cluster"]), rows["draw"], size)
        # A draw from other verdicts has other weights, so it must not answer to the same ids.
        drawn = digest(name, chosen.tolist(), weights.tolist())
        pairs = [
            DrawnPair(
                contents=rows["contents"][i],
                tokens=(packet_id(self._seed, drawn, i, "baseline"), packet_id(self._seed, drawn, i, "new")),
                outcomes=(rows["old"][i], rows["new"][i]),
                cluster=rows["cluster"][i],
                weight=weight,
            )
            for i, weight in zip(chosen.tolist(), weights, strict=True)
        ]
        return PacketKey(pairs=pairs)

    def _outcome(self, word: str, file: Path, row: int) -> int:
        scale = self._criterion.scale
        label = scale.read(word, self._space.project.settings.sources[0].values)
        if label is None:
            fix = f'Change it to one of {", ".join(scale.decisions)} or "cannot tell".'
            raise InputError(f"{quoted(word)} is not a known label.", fix, file=file, row=row)
        return OUTCOMES[scale.passes(label)]


def _read_key(path: Path) -> PacketKey:
    try:
        return PacketKey.model_validate_json(path.read_bytes())
    except ValidationError:
        fix = 'Delete it, and score again with "--packet". If the verdicts are the same, so is the packet.'
        raise InputError("the packet's key is damaged.", fix, file=path) from None
