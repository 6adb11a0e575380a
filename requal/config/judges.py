"""The judges of a project, by type."""

import re
from contextlib import suppress
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    JsonValue,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
    model_validator,
)

from requal.config.base import Name, Section, Share, Text, Texts

FunctionName = Annotated[str, Field(pattern=r"^\w+(\.\w+)*:\w+$")]
PERSON = "person"
MAX_EXAMPLES = 100


class Band(Section):
    """Turns a score, which is the probability of a pass, into a verdict. A score between the two decides nothing."""

    fail_below: Share
    """A score below this fails."""
    pass_from: Share
    """A score from this up passes."""

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.fail_below > self.pass_from:
            raise ValueError("fail_below cannot be above pass_from")
        return self


class Price(Section):
    """What the judge costs, in any one currency. Reports of cost and a budget of money need it."""

    input: float = Field(default=0, ge=0)
    """For a million input tokens."""
    output: float = Field(default=0, ge=0)
    """For a million output tokens."""
    call: float = Field(default=0, ge=0)
    """For each call."""

    def of(self, input_tokens: int, output_tokens: int) -> float:
        return self.call + (self.input * input_tokens + self.output * output_tokens) / 1e6


class Parser(Section):
    """How to find the verdict in a model's reply. Give exactly one key."""

    json_path: str | None = Field(default=None, min_length=1)
    """Where the label is in the reply's JSON, such as `result.verdict`."""
    regex: str | None = None
    """A pattern whose group `label`, or else its first group, is the label.

    It may also have the groups `score`, `confidence` and `rationale`.
    """
    function: FunctionName | None = None
    """`module:function` beside requal.yaml. It takes the reply's text and returns a label or a Verdict."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(value is not None for value in (self.json_path, self.regex, self.function)) != 1:
            raise ValueError("give exactly one of json_path, regex and function")
        try:
            re.compile(self.regex or "")
        except re.error as error:
            raise ValueError(f"the regex is not valid: {error}") from None
        return self


class BaseJudge(Section):
    """What every judge has, whatever its `type`."""

    name: Name
    """Its name in commands and reports."""
    criteria: Texts | None = None
    """The criteria that it grades. Default: all."""
    family: Text | None = None
    """The family of the model behind it. requal checks whether it favours systems of the same family."""
    values: dict[Text, Text] = {}
    """The judge's own words for the labels."""
    version: Text = ""
    """Change it when the judge changes in a way that requal cannot see."""
    examples: int | tuple[Text, ...] = 0
    """Labelled items of the development split to show in a model's prompt: how many, or a list of their ids.

    Where systems share ids, write `ID/SYSTEM`.
    """
    thresholds: Band | Literal["auto"] | None = None
    """Decide by score. `auto` chooses the band of least expected cost on the development split."""

    @property
    def member_names(self) -> tuple[str, ...]:
        """The judges that it consults."""
        return ()

    @property
    def example_count(self) -> int:
        return self.examples if isinstance(self.examples, int) else len(self.examples)

    @field_validator("examples", mode="wrap")
    @classmethod
    def _count_or_ids(cls, value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
        with suppress(ValidationError):
            examples = validate(value)
            if 0 <= (examples if isinstance(examples, int) else len(examples)) <= MAX_EXAMPLES:
                return examples or 0
        raise ValueError(f"write a number up to {MAX_EXAMPLES}, or a list of that many ids at most")

    @field_validator("thresholds", mode="before")
    @classmethod
    def _auto_or_band(cls, value: Any) -> Any:
        if not (value is None or value == "auto" or isinstance(value, dict | Band)):
            raise ValueError('write "auto", or a band such as {fail_below: 0.3, pass_from: 0.7}')
        return value


class ColumnJudge(BaseJudge):
    """A judge whose verdicts are recorded in the source already. It is never called."""

    type: Literal["column"]
    column: Text | dict[Name, Text]
    """The column of verdicts, or of scores if `thresholds` is set. For several criteria, `{ID: COLUMN}`."""
    score: Text | None = None
    """A column with the probability of a pass."""
    rationale: Text | None = None
    """A column with the judge's reason."""
    order: Text | None = None
    """For pairs: a column with the order shown, AB or BA. A verdict of A then means the one shown first."""
    swapped: Text | None = None
    """For pairs: a column with the verdict when the same pair was shown in the other order."""
    repeats: Texts = ()
    """Columns with further verdicts on the same items, which show how steady the judge is."""
    price: Price | None = None
    """What each verdict cost, as in `{call: 0.01}`."""


class CalledJudge(BaseJudge):
    """What model judges and Python judges both have."""

    votes: int = Field(default=1, ge=1, le=99)
    """How many times it is asked about each item. The majority decides, which steadies a noisy judge."""
    concurrency: int | None = Field(default=None, ge=1, le=4096)
    """The most calls at once. Default: 8, or 1 for a Python function that is not async."""
    timeout: float = Field(default=300, gt=0)
    """Seconds that one call may take."""
    price: Price | None = None
    guidance: dict[Name, Texts] | Texts = ()
    """Instructions for this judge alone: a text, a list of them, or either under the id of each criterion.

    Labellers never see them, so a change leaves the labels as they are. It makes a new version of the judge.
    """

    def guidance_on(self, criterion: str) -> tuple[str, ...]:
        given = self.guidance.get(criterion, ()) if isinstance(self.guidance, dict) else self.guidance
        return tuple(text.strip() for text in given if text.strip())

    @field_validator("guidance", mode="wrap")
    @classmethod
    def _texts(cls, value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
        try:
            return validate(() if value is None else value)
        except ValidationError:
            raise ValueError("write a text or a list of texts, with quotes around any that holds a colon") from None


class PythonJudge(CalledJudge):
    """A function, plain or async, that takes a packet and returns a label, a score or a Verdict."""

    type: Literal["python"]
    function: FunctionName
    """`module:function`, with the module beside requal.yaml."""
    packages: Texts = ()
    """Installed packages whose upgrade makes this a new judge, each as `name` or `name==1.2.3`."""
    scheduler: Text | None = None
    """The address of a Dask scheduler whose workers run it in a flow. `${NAME}` is read from the environment."""
    shard: int = Field(default=16, ge=1, le=1024)
    """How many items a Dask worker gets at a time."""

    @field_validator("packages")
    @classmethod
    def _names_or_exact_versions(cls, packages: tuple[str, ...]) -> tuple[str, ...]:
        if not all(re.fullmatch(r"[A-Za-z0-9][\w.-]*(==[\w.!+-]+)?", package) for package in packages):
            raise ValueError('write each package as its name, or with one exact version, as in "ragas==0.4.3"')
        return packages


class ModelJudge(CalledJudge):
    """A model behind the OpenAI chat protocol or the Anthropic messages protocol."""

    type: Literal["openai", "anthropic"]
    model: Name
    """The model's name. On Azure, the deployment's."""
    base_url: str | None = None
    """The API's address. Default: the provider's own. `${NAME}` is read from the environment."""
    api_key_env: str | None = Field(default=None, pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")
    """The environment variable that holds the key.

    Default: `OPENAI_API_KEY` or `ANTHROPIC_API_KEY`, which is sent only to that provider or to this machine.
    """
    headers: dict[str, Text] = {}
    """Sent with each request. `${NAME}` is read from the environment."""
    params: dict[str, JsonValue] = {}
    """Added to each request's body.

    They replace requal's own, which are `temperature: 0`, `max_tokens: 1024` and a JSON schema, and a null takes one of
    those away. `${NAME}` is read from the environment.
    """
    prompt: Text | None = None
    """A Jinja template file, in place of the prompt made from the rubric."""
    parser: Parser | None = None
    """How to read the reply. Default: `label` in a JSON object."""
    together: bool = False
    """Asks in one call about all the criteria that allow the same `fields`."""
    logprobs: bool = False
    """Takes the score and the confidence from the label's log-probabilities. Only `openai` offers them."""
    retries: int = Field(default=5, ge=0, le=100)
    """How often to try again after a failure that may pass, such as a timeout."""
    requests_per_minute: float | None = Field(default=None, gt=0)
    """The most requests a minute from one process. Default: no limit."""
    tokens_per_minute: float | None = Field(default=None, gt=0)
    """The most tokens a minute from one process. Default: no limit."""

    @model_validator(mode="before")
    @classmethod
    def _no_misplaced_keys(cls, keys: Any) -> Any:
        for key in keys if isinstance(keys, dict) else ():
            if key in ("temperature", "max_tokens", "max_completion_tokens", "top_p", "seed", "reasoning_effort"):
                raise ValueError(f'{key} is sent to the model, so write it as "params: {{{key}: ...}}"')
            if key == "api_key":
                raise ValueError("a key does not belong in this file. Name its variable with api_key_env")
            if key == "api_key_env" and str(keys[key]).startswith("$"):
                raise ValueError("api_key_env takes the variable's name alone, with no $ or braces")
        return keys

    @model_validator(mode="after")
    def _keys_fit(self) -> Self:
        if self.together and (self.logprobs or self.parser):
            raise ValueError("together reads one JSON object for each criterion, so it takes no parser or logprobs")
        if taken := sorted(self.params.keys() & {"model", "messages", "stream", "n"}):
            raise ValueError(f"params cannot set {taken[0]}")
        return self


class PanelJudge(BaseJudge):
    """Several judges that grade every item. It abstains unless enough of them agree."""

    type: Literal["panel"]
    members: Texts = Field(min_length=1)
    """The names of the judges on the panel."""
    rule: Literal["majority", "unanimous"] = "majority"
    """How many must agree: more than half of all the members, or all of them."""

    @property
    def member_names(self) -> tuple[str, ...]:
        return self.members


class Stage(Section):
    """One judge of a cascade, and when its verdict is final."""

    judge: Name
    """The name of another judge."""
    stop_on: Texts | None = None
    """The verdicts that are final here. Default: any but an abstention or an error."""
    min_confidence: Share | None = None
    """A verdict that is less sure than this goes on to the next stage."""
    band: Band | None = None
    """Decides by score here. What falls between goes on to the next stage."""
    program: bool = False
    """Marks an exact check. High-risk items stop only at such stages and at the last one."""


def _as_stages(value: object) -> object:
    if not isinstance(value, list | tuple):
        return value
    stages = [{"judge": stage} if isinstance(stage, str) else stage for stage in value]
    return stages[:-1] if stages[-1:] == [{"judge": PERSON}] else stages


class CascadeJudge(BaseJudge):
    """Judges in turn, until one decides. What none decides goes to a person, as an abstention."""

    type: Literal["cascade"]
    stages: Annotated[tuple[Stage, ...], BeforeValidator(_as_stages), Field(min_length=1)]
    """The judges, in the order in which they are asked. A judge's name alone will do for a stage."""

    @property
    def member_names(self) -> tuple[str, ...]:
        return tuple(stage.judge for stage in self.stages)


Judge = Annotated[ColumnJudge | PythonJudge | ModelJudge | PanelJudge | CascadeJudge, Field(discriminator="type")]
