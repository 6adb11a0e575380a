"""The answers in Label Studio's JSON export."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Json, ValidationError

from requal.errors import InputError
from requal.labels.forms.columns import LABEL, NOTES, TOKEN
from requal.labels.packet import Answer
from requal.readers.tables import ROW, read_table
from requal.scale import ABSTAIN

TOKEN_PATH = f"data.{TOKEN}"
_OPTIONAL = ("annotations", "predictions", "total_predictions")


class _Value(BaseModel):
    choices: list[str] = []
    text: list[str] | str = []


class _Result(BaseModel):
    from_name: str = ""
    origin: str | None = None
    value: _Value = _Value()


class _User(BaseModel):
    id: int | None = None
    email: str | None = None


class _Review(BaseModel):
    id: int | None = None
    accepted: bool | None = None
    created_at: datetime | None = None


class _Annotation(BaseModel):
    result: list[_Result] | None = None
    was_cancelled: bool | None = None
    completed_by: int | _User | None = None
    created_at: datetime | None = None
    updated_at: datetime | None = None
    prediction: Any = None
    parent_prediction: Any = None
    parent_annotation: Any = None
    last_action: str | None = None
    reviews: list[_Review | int] | None = None

    def values(self, name: str) -> list[_Value]:
        return [result.value for result in self.result or () if result.from_name == name]

    @property
    def prefilled(self) -> bool:
        """Whether it began from a prediction, or as a copy of another annotation."""
        origins = (result.origin or "" for result in self.result or ())
        parents = (self.prediction, self.parent_prediction, self.parent_annotation)
        return any(parents) or any(origin.startswith("prediction") for origin in origins)

    @property
    def annotator(self) -> str | None:
        user = self.completed_by if isinstance(self.completed_by, _User) else _User(id=self.completed_by)
        return user.email or (None if user.id is None else f"label-studio-user-{user.id}")

    @property
    def time(self) -> datetime | None:
        """Of its last change, or of the review that rejected it."""
        review = self._last_review if self.rejected else None
        times = (self.updated_at or self.created_at, review and review.created_at)
        return max((time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC) for time in times if time), default=None)

    @property
    def rejected(self) -> bool:
        """Whether a reviewer rejected it, and nobody has redone or accepted it since."""
        if self.last_action in ("rejected", "updated", "accepted", "fixed_and_accepted"):
            return self.last_action == "rejected"
        return self._last_review is not None and self._last_review.accepted is False

    @property
    def _last_review(self) -> _Review | None:
        reviews = [review for review in self.reviews or () if isinstance(review, _Review)]
        return max(reversed(reviews), key=lambda review: review.id or 0, default=None)


class _Task(BaseModel):
    token: str
    annotations: Json[list[_Annotation]] | None
    predictions: Json[list[Any]] | None
    total_predictions: int | None


def read(path: Path, encoding: str) -> list[Answer]:
    """An answer for each submitted annotation. Its row is the task's position in the file."""
    columns = {"token": TOKEN_PATH, **{name: name for name in _OPTIONAL}}
    answers = []
    for row in read_table(path, columns, optional=_OPTIONAL, encoding=encoding).to_pylist():
        try:
            answers += _answers(_Task.model_validate(row), path, row[ROW])
        except ValidationError as error:
            problem = error.errors()[0]
            place = ".".join(map(str, problem["loc"])).replace("token", TOKEN_PATH)
            cause = f"this task is not as Label Studio exports it ({place}: {problem['msg']})."
            raise InputError(cause, 'Export the project again, as "JSON".', file=path, row=row[ROW]) from None
    return answers


def _answers(task: _Task, path: Path, row: int) -> list[Answer]:
    answers: list[Answer] = []
    rejected: list[Answer] = []
    for annotation in task.annotations or ():
        results = annotation.result or []
        if annotation.was_cancelled or all(result.from_name == NOTES for result in results):
            continue
        labels = [choice for value in annotation.values(LABEL) for choice in value.choices]
        if len(labels) != 1:
            cause = f'an annotation does not have one choice named "{LABEL}".'
            fix = "Use the packet's labelling config in the project, and answer or delete this annotation."
            raise InputError(cause, fix, file=path, row=row)
        texts = (value.text for value in annotation.values(NOTES))
        notes = "\n".join(text if isinstance(text, str) else "\n".join(text) for text in texts).strip()
        blind = not (task.predictions or task.total_predictions or annotation.prefilled)
        answer = Answer(row, task.token.lower(), labels[0], notes or None, annotation.annotator, annotation.time, blind)
        (rejected if annotation.rejected else answers).append(answer)
    if len(answers) >= len(rejected):  # the rejected cannot outvote these, even if they were imported before
        return answers
    redone = {answer.annotator for answer in answers}
    return answers + [_withdrawn(answer) for answer in rejected if answer.annotator not in redone]


def _withdrawn(answer: Answer) -> Answer:
    """As "cannot tell", which also cancels the label if it was imported before, and leaves the item to be settled."""
    return replace(
        answer, label=ABSTAIN, notes=f'A reviewer rejected the answer "{answer.label}". {answer.notes or ""}'.strip()
    )
