"""All that a judge is handed, and what it hands back."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from requal.config.rubric import Criterion
from requal.content import Claim, Content


class PacketCriterion(str):
    """A criterion's id, which also carries its wording."""

    id: str
    question: str
    labels: Mapping[str, str]
    """Each label that may be given, with its meaning."""
    rules: tuple[str, ...]
    guidance: tuple[str, ...] = ()
    """The judge's own instructions, from requal.yaml."""

    @classmethod
    def of(cls, criterion: Criterion, guidance: tuple[str, ...] = ()) -> Self:
        shown = cls(criterion.id)
        shown.id, shown.question, shown.rules = criterion.id, criterion.question, criterion.rules
        shown.labels = {spoken(outcome): meaning for outcome, meaning in criterion.meanings.items()}
        if guidance:  # A function's calls are cached under these attributes, so one that is not used stays out.
            shown.guidance = guidance
        return shown


def spoken(outcome: str) -> str:
    """An outcome as a judge is told it."""
    return "insufficient_evidence" if outcome == "abstain" else outcome


@dataclass(frozen=True, slots=True)
class Packet:
    """What a Python judge is given: one question about one item. A field that the criterion does not allow is empty."""

    criterion: PacketCriterion
    """The criterion's id. It also has the attributes `question`, `labels` and `rules`."""
    input: str = ""
    """What the system was asked."""
    output: str = ""
    """What it answered."""
    outputs: tuple[str, ...] = ()
    """The two answers of a pair, as shown: the first is A and the second B."""
    context: str | None = None
    """What the answer should rest on, such as retrieved documents."""
    references: tuple[str, ...] = ()
    """The acceptable answers."""
    messages: tuple[Mapping[str, Any], ...] = ()
    """The chat transcript."""
    claims: tuple[Claim, ...] = ()
    """The answer's claims, each with `id`, `text` and `material`."""
    claim: Claim | None = None
    """For a claim-level criterion, the one claim to grade."""

    @classmethod
    def of(
        cls,
        content: Content,
        criterion: Criterion,
        claim: Claim | None = None,
        order: str | None = None,
        guidance: tuple[str, ...] = (),
    ) -> Self:
        seen = content.only(criterion.fields)
        outputs: tuple[str, ...] = ()
        if criterion.design == "pairwise" and seen.output_b is not None:
            outputs = (seen.output_b, seen.output) if order == "BA" else (seen.output, seen.output_b)
        output = outputs[0] if outputs else seen.output
        claims = (claim,) if claim else seen.claims
        shown = PacketCriterion.of(criterion, guidance)
        return cls(shown, seen.input, output, outputs, seen.context, seen.references, seen.messages, claims, claim)

    @property
    def reference(self) -> str | None:
        """The acceptable answers, one on each line."""
        return "\n".join(self.references) or None

    def graded_texts(self) -> Iterator[str]:
        """Every text that came with the item, the references aside."""
        yield from (self.input, *(self.outputs or (self.output,)), self.context or "")
        yield from (str(value) for message in self.messages for value in message.values())
        yield from (claim.text for claim in self.claims)


@dataclass(frozen=True, slots=True)
class Verdict:
    """What a Python judge may return, to say more than a label. It needs a label or a score."""

    label: str | float | bool | None = None
    """The judge's answer, such as `pass`, `fail` or `insufficient_evidence`."""
    score: float | None = None
    """The probability of a pass; for an ordinal criterion, the unrounded level."""
    confidence: float | None = None
    """How sure the judge is of its label, from 0 to 1."""
    rationale: str | None = None
    """The reason, which reports show beside a disagreement."""
    evidence_spans: Sequence[str] = ()
    """Exact quotes from the packet."""
    claim_ids: Sequence[str] = ()
    """The ids of the claims that the verdict rests on."""
