"""What `score` was asked for, checked before any file is read."""

from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from requal.commands.score.listing import check_destination
from requal.commands.score.scores import PairBy
from requal.config.project import Project
from requal.config.sources import LabelKind
from requal.errors import InputError, quoted, suggest

PACKET_PAIRS = (10, 2000)


@dataclass(frozen=True)
class ScoreRequest:
    file: Path | None
    acceptance: bool
    min_pass: float | None
    baseline: Path | None
    system: str | None
    baseline_system: str | None
    pair_by: PairBy | None
    max_drop: float | None
    proven_only: bool
    packet_size: int | None
    labels: tuple[Path, ...]
    kind: LabelKind | None
    labels_encoding: str | None
    out: Path | None
    html: Path | None

    @property
    def compares(self) -> bool:
        return self.baseline is not None or self.baseline_system is not None

    def check(self, project: Project) -> None:
        if (self.file is not None) == self.acceptance:
            raise InputError("score takes a file of outputs, or --acceptance.", "Give one of the two.")
        for option, share, example in (("--min-pass", self.min_pass, 0.9), ("--max-drop", self.max_drop, 0.02)):
            if share is not None and not 0 <= share <= 1:
                fix = f"For {example:.0%}, write {option} {example}."
                raise InputError(f"{option} {share:g} is not a share from 0 to 1.", fix)
        if self.max_drop == 1:
            raise InputError("--max-drop 1 would allow any drop.", "For 1%, write --max-drop 0.01.")
        if self.acceptance and (self.compares or self.out):
            cause = "the acceptance split is sealed, so its items are not listed or compared."
            raise InputError(cause, "Score files, or leave out --baseline, --baseline-system and --out.")
        self._check_comparison()
        read = [path for path in (self.file, self.baseline, *self.labels) if path]
        for option, path in (("--out", self.out), ("--html", self.html)):
            if path:
                check_destination(project, option, path, read)

    def _check_comparison(self) -> None:
        needing = {"--max-drop": self.max_drop, "--pair-by": self.pair_by, "--packet": self.packet_size}
        for option, value in (needing | {"--labels": self.labels or None}).items():
            if value is not None and not self.compares:
                fix = "Add --baseline FILE or, for two systems in one file, --baseline-system NAME."
                raise InputError(f"{option} needs a baseline to compare with.", fix)
        for word, known in ((self.pair_by, get_args(PairBy)), (self.kind, get_args(LabelKind))):
            if word is not None and word not in known:
                raise InputError(f"{quoted(word)} is not a known choice.", suggest(word, known))
        if bool(self.labels) != bool(self.kind):
            fix = "Give the filled packet to --labels, and who labelled it to --kind: human, program or model."
            raise InputError("--labels and --kind go together.", fix)
        least, most = PACKET_PAIRS
        if self.packet_size is not None and not least <= self.packet_size <= most:
            raise InputError(f"a packet cannot hold {self.packet_size} pairs.", f"Ask for {least} to {most:,}.")
