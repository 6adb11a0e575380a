"""A rubric: the questions that labellers and judges both answer."""

from functools import cached_property
from typing import Literal, Self

from pydantic import Field, model_validator

from requal.config.base import Name, Section, Text, Texts
from requal.errors import quoted, suggest
from requal.hashing import digest
from requal.scale import ABSTAIN, MAX_LEVELS, Design, Scale

ItemField = Literal["input", "output", "context", "reference", "messages", "claims"]
ALL_FIELDS: tuple[ItemField, ...] = ("input", "output", "context", "reference", "messages", "claims")
FIRST_QUESTIONS = {
    "pointwise": "Is the output a correct and acceptable answer to the input?",
    "ordinal": "How good is the output as an answer to the input?",
    "pairwise": "Which output answers the input better?",
}
"""By design, what `init` writes until the user has a question of their own."""


class Example(Section):
    """A worked case, which labellers and model judges are both shown."""

    case: Literal["clear", "boundary", "adversarial", "unknown"] = "clear"
    """What kind of case it is."""
    input: Text = ""
    """What the system was asked."""
    output: Text
    """What it answered."""
    output_b: Text | None = None
    """The second answer, for a pair."""
    context: Text | None = None
    """What the answer should rest on."""
    reference: Text | None = None
    """A correct answer."""
    label: Text
    """The right label for it."""
    why: Text = ""
    """The reason for that label."""


class Verifier(Section):
    """A program that answers a criterion without a model call. Give exactly one key."""

    regex: str | None = None
    """The output passes if this pattern is found in it."""
    not_regex: str | None = None
    """The output passes unless this pattern is found in it."""
    function: str | None = None
    """`module:function` beside requal.yaml. It takes a packet and returns a label."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(value is not None for value in (self.regex, self.not_regex, self.function)) != 1:
            raise ValueError("give exactly one of regex, not_regex and function")
        return self


class Criterion(Section):
    """One question about an item.

    Labels belong to its `question`, `design`, `labels`, `rules`, `examples` and `fields`. When one of these changes,
    its labels stop counting, unless `labels_from` carries them over.
    """

    id: Name
    """Its name in commands and reports, such as `grounded`."""
    question: Text
    """The question that labellers and judges both answer."""
    design: Design = "pointwise"
    """The kind of answer.

    `pointwise` is pass or fail, `ordinal` a rating, `pairwise` the better of two outputs, and `claims` pass or fail for
    each claim of the output.
    """
    labels: dict[Text, Text] = {}
    """What each label means, as in `{pass: it states the same fact}`.

    For an ordinal criterion, describe each of its 2 to 21 levels under its number.
    """
    pass_at: int | None = None
    """The lowest level of an ordinal criterion that passes."""
    rules: Texts = ()
    """Further instructions for labellers and model judges, such as `Ignore wording and length.`"""
    examples: tuple[Example, ...] = ()
    """Worked cases."""
    fields: tuple[ItemField, ...] = ALL_FIELDS
    """All that a labeller or a judge may see of an item."""
    verify: Verifier | None = None
    """A program that answers this criterion for every judge but a `column` one, with no call."""
    evidence_spans: bool = False
    """Asks a model judge to quote its evidence, and checks the quotes."""
    confidence: bool = False
    """Asks a model judge how sure it is, from 0 to 1."""
    rewordings: Texts = ()
    """Equivalent wordings of the question, for the rewording probe."""
    skip_probes: dict[str, Text] = {}
    """Probes to leave out, each with the reason, as in `{truncation: Tone needs no context.}`."""
    extra_probes: Texts = ()
    """Probes that run only when they are named here, such as `degenerate`."""
    labels_from: int | None = None
    """The oldest rubric version whose labels still hold, although this criterion has changed since."""

    @model_validator(mode="after")
    def _fits_its_design(self) -> Self:
        if self.design == "ordinal":
            levels = self._levels()
            if not 2 <= len(levels) <= MAX_LEVELS:
                raise ValueError(f"an ordinal criterion needs 2 to {MAX_LEVELS} whole-number levels under labels")
            if self.pass_at not in levels[1:]:
                raise ValueError(f"set pass_at to the lowest passing level: one of {list(levels[1:])}")
        elif self.pass_at is not None:
            raise ValueError("pass_at needs design: ordinal")
        for word in (*self.labels, *(example.label for example in self.examples)):
            if self.scale.read(word) is None:
                allowed = (*self.scale.decisions, "insufficient_evidence")
                raise ValueError(f"{quoted(word)} is not a {self.design} label. {suggest(word, allowed)}")
        return self

    def _levels(self) -> tuple[int, ...]:
        return tuple(sorted(int(word) for word in self.labels if word.removeprefix("-").isdecimal()))

    @cached_property
    def scale(self) -> Scale:
        return Scale.of(self.design, self._levels(), self.pass_at or 0)

    @cached_property
    def meanings(self) -> dict[str, str]:
        """Every answer that may be given (`abstain` last), with the rubric's description or none."""
        described = {self.scale.read(word): meaning for word, meaning in self.labels.items()}
        order = self.scale.decisions[::-1] if self.design in ("pointwise", "claims") else self.scale.decisions
        return {outcome: described.get(outcome, "") for outcome in (*order, ABSTAIN)}

    @cached_property
    def version(self) -> str:
        """A hash of the codebook entry. Labels made under another one are stale."""
        codebook = {"id", "question", "design", "labels", "rules", "examples", "fields"}
        return digest(self.model_dump(mode="json", include=codebook, exclude_defaults=True))


class Rubric(Section):
    """A file of questions that labellers and judges both answer."""

    name: Name
    """The rubric's name."""
    version: int = Field(default=1, ge=1)
    """Raise it when you change a criterion."""
    criteria: tuple[Criterion, ...] = Field(min_length=1)
    """The questions."""
    labels_from: int | None = None
    """The oldest version of this rubric whose labels still hold, for all of its criteria."""
