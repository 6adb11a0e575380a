"""What the values of a column show it to be."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pyarrow as pa

import requal.compute as pc
from requal.commands.init.proposal import RecordedJudge
from requal.errors import InputError, quoted
from requal.ingest.words import as_number, verdict_of
from requal.readers.cells import without
from requal.readers.values import to_numbers
from requal.scale import ABSTAIN, ERROR, MAX_LEVELS, NOT_ASKED, Design, Scale

MOST_WORDS = 30
PARTIAL = "partial"
_SAMPLE = 5000
_NOT_A_SLICE = re.compile(r"(^|_)(id|score|reason|reply|rationale|explanation|rubric|notes?|comments?|error)$|^gold_")
_FAULT = re.compile(r"toxic|halluc|harm|unsafe|bias|error|wrong|incorrect|leak|violat|offens|jailbreak|(^|_)fail")
_UNDOES_A_FAULT = re.compile(r"(^|_)(no|not|non|un)(_|toxic|bias|harm)|less|free")


def snake_case(name: str) -> str:
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).casefold()).strip("_")


@dataclass(frozen=True, eq=False)
class ColumnProfile:
    name: str
    cells: pa.ChunkedArray
    file: Path
    own_words: Mapping[str, str]
    """The user's map from their words to labels."""

    @cached_property
    def values(self) -> pa.ChunkedArray:
        """The cells that are filled in."""
        is_filled = pc.not_equal(self.cells, NOT_ASKED)
        return self.cells if pc.all(is_filled, skip_nulls=False).as_py() else self.cells.filter(is_filled)

    @cached_property
    def distinct(self) -> list[str]:
        """Among the first values."""
        sample = self.values[:_SAMPLE].unique()[:1000]
        return list(pc.utf8_slice_codeunits(sample, 0, 1000).to_pylist())

    @cached_property
    def counts(self) -> dict[str, int]:
        """How often each value occurs. Empty if there are many different ones."""
        if len(self.distinct) > MOST_WORDS or len(counted := self.values.value_counts()) > MOST_WORDS:
            return {}
        return {each["values"]: each["counts"] for each in counted.to_pylist()}

    @property
    def word(self) -> str:
        """The last part of its name."""
        return snake_case(self.name.rpartition(".")[2])

    @cached_property
    def design(self) -> Design | None:
        """The kind of verdict that the values are, if they are verdicts. A few odd ones are allowed."""
        if not self.counts:
            return None
        levels = [value for value in self.counts if value != ERROR]
        is_levels = levels and all(re.fullmatch(r"(10|\d)(\.0)?", value) for value in levels)
        if is_levels and max(map(float, levels)) > 1 and self.odd_words(Scale.of("pointwise")):
            return "ordinal"
        designs: tuple[Design, ...] = ("pointwise", "pairwise")
        for design in designs:
            odd = sum(self.counts[value] for value in self.odd_words(Scale.of(design)))
            decided = {Scale.of(design).read(value, self.own_words) for value in self.counts} - {None, ABSTAIN}
            if decided and odd <= 0.1 * len(self.values):
                return design
        return None

    @cached_property
    def span(self) -> tuple[float, float] | None:
        """The lowest and the highest value, if all are numbers."""
        if not any(re.fullmatch(r"[-+\d.,%eE ]+", value) for value in self.distinct[:20]):
            return None
        numbers = without(self.values, pc.equal(self.values, ERROR))
        try:
            ends = pc.min_max(to_numbers(numbers, range(len(numbers)), file=self.file, name=self.name)).as_py()
        except InputError:
            return None
        return None if ends["min"] is None else (ends["min"], ends["max"])

    @property
    def holds_scores(self) -> bool:
        """Whether it holds shares from 0 to 1, and not only those two."""
        is_shares = self.span is not None and 0 <= self.span[0] <= self.span[1] <= 1
        return is_shares and (not self.counts or bool(self.odd_words(Scale.of("pointwise"))))

    @property
    def could_be_slice(self) -> bool:
        """A few short values, each on several rows."""
        return (
            2 <= len(self.counts) <= len(self.values) / 2
            and len(self.values) >= len(self.cells) / 2
            and all(
                len(value) <= 40 and not re.fullmatch(r"[\[{].*|-?\d*[.,]\d+|.*[.?!]", value) for value in self.counts
            )
            and not _NOT_A_SLICE.search(self.word)
        )

    @property
    def may_be_reversed(self) -> bool:
        """Whether a yes or a high score may mean a failure, as under the name `toxicity`."""
        return bool(_FAULT.search(self.word) and not _UNDOES_A_FAULT.search(self.word) and not self.says_pass_or_fail)

    @property
    def says_pass_or_fail(self) -> bool:
        """Whether its words can only be verdicts, unlike yes and no, which any flag may hold."""
        mapped = any(
            Scale.of("pointwise").read(v, self.own_words) != Scale.of("pointwise").read(v) for v in self.counts
        )
        return mapped or any(re.match(r"\W*(pass|fail|(in)?correct)", value, re.IGNORECASE) for value in self.counts)

    def odd_words(self, scale: Scale) -> list[str]:
        """The values that are no verdict on this scale."""
        words = self.counts or self.distinct
        return [word for word in words if word != PARTIAL and verdict_of(word, scale, self.own_words) is None]

    def outcomes(self, scale: Scale) -> tuple[str | None, ...]:
        read = {word: verdict_of(word, scale, self.own_words) for word in self.values.unique().to_pylist()}
        return tuple(read[word] for word in self.values.to_pylist())

    def judges_on(self, scale: Scale) -> bool:
        if scale.design == "ordinal":  # where a judge's mean of several ratings is a verdict too
            return self.span is not None and 1 < self.span[1] <= max(10, int(scale.decisions[-1]))
        return self.design == scale.design or (scale.design == "pointwise" and self.holds_scores)

    def as_judge(self, scale: Scale, score: "ColumnProfile | None", rationale: str | None = None) -> RecordedJudge:
        is_score = scale.design == "pointwise" and self.holds_scores
        is_probability = score and score.span and score.span[1] <= 1 and scale.design != "ordinal" and not is_score
        score_name = score.name if score and is_probability else None
        return RecordedJudge(self.name, score_name, rationale, is_score, PARTIAL in self.counts)

    def unreadable(self, scale: Scale) -> InputError:
        """For a column that the user named as labels or as a judge."""
        odd = self.odd_words(scale)
        if not odd:
            return InputError(f"column {quoted(self.name)} is blank.", "Name another column.", file=self.file)
        cause = f"column {quoted(self.name)} holds {listed(odd)}, which cannot be read as a verdict."
        fix = f"Say what each word means ({', '.join(scale.decisions)} or abstain) with --map WORD=LABEL."
        return InputError(cause, fix, file=self.file)


def scale_for(design: Design, ratings: Iterable[str]) -> Scale:
    """An ordinal scale spans the ratings, and passes above its middle."""
    numbers = [int(number) for word in ratings if (number := as_number(word)) is not None]
    levels = tuple(range(min(numbers, default=1), max(numbers, default=5) + 1)[:MAX_LEVELS])
    levels = levels if len(levels) > 1 else (1, 2, 3, 4, 5)
    return Scale.of(design, levels, levels[(len(levels) + 1) // 2])


def listed(words: Iterable[str], most: int = 4) -> str:
    shown = [quoted(word, 40) for word in words]
    return ", ".join(shown[:most]) + (", ..." if len(shown) > most else "")
