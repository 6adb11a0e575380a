"""A verdict is never taken from an open model's reasoning, whether or not the server keeps the special tokens."""

import pytest

from support.replies import GRADE, outcome

# What each family writes after its chat template's generation prompt.
MARKED = {
    "gpt-oss": "<|channel|>analysis<|message|>{}<|end|><|start|>assistant<|channel|>final<|message|>{}<|return|>",
    "gpt-oss, constrained": "<|channel|>analysis<|message|>{}<|end|>"
    "<|start|>assistant<|channel|>final <|constrain|>json<|message|>{}",
    "gpt-oss, stripped": "analysis{}assistantfinal{}",
    "Gemma": "<|channel>thought\n{}<channel|>{}<turn|>\n",
    "Gemma, opened by the prompt": "{}<channel|>{}",
    "MedGemma": "<unused94>thought\n{}<unused95>{}<end_of_turn>",
    "Qwen": "<think>\n{}\n</think>\n\n{}<|im_end|>",
    "Qwen, opened by the prompt": "{}\n</think>\n\n{}",
    "DeepSeek": "{}</think>{}<\uff5cend▁of▁sentence\uff5c>",
    "Mistral": "[THINK]{}[/THINK]{}</s>",
}
UNMARKED = {"Gemma, stripped": "thought\n{}{}", "Mistral, stripped": "{}{}"}
FORMS = [
    (None, 'I might say {"label":"pass"} but no.', "fail"),
    (None, 'I might say {"label":"pass"} but no.', '{"rationale": "Wrong year.", "label": "fail"}'),
    (GRADE, "I might say GRADE: C but no.", "GRADE: I"),
    (GRADE, "I might say GRADE: C but no.", "It is wrong.\n\nGRADE: I"),
]


@pytest.mark.parametrize("family", MARKED)
def test_the_answer_is_what_follows_the_reasoning(family):
    for regex, thought, answer in FORMS:
        assert outcome(MARKED[family].format(thought, answer), regex=regex) == "fail"
        assert outcome(MARKED[family].format(thought, ""), regex=regex) == "the reply holds reasoning and no answer"


@pytest.mark.parametrize("family", UNMARKED)
def test_where_no_mark_ends_the_reasoning_a_draft_in_it_is_still_not_taken(family):
    for regex, thought, answer in [*FORMS, (GRADE, "I might say GRADE: C but no.", "Incorrect")]:
        assert outcome(UNMARKED[family].format(thought, answer), regex=regex) != "pass"


@pytest.mark.parametrize("answer", ["Fail. The year is wrong.", "**Fail**\n\nWrong year.", "Incorrect: it was 1901."])
@pytest.mark.parametrize(("regex", "draft"), [(None, '{"label":"pass"}'), (GRADE, "GRADE: C")])
def test_an_answer_that_is_run_on_to_the_reasoning_may_give_its_label_first(regex, draft, answer):
    assert outcome(f"I might say {draft} but it is off.{answer}", regex=regex).startswith("ambiguous")
    assert outcome(f"{draft} Is anything amiss? No. See notes.fail.txt for others", regex=regex) == "pass"


@pytest.mark.parametrize(
    ("reply", "regex", "expected"),
    [
        ('thought\nPerhaps {"label": "pass"}, but no.{"label": "fail"}', None, "fail"),
        ('thought\nPerhaps {"label": "pass"}, but no.fail', None, "fail"),
        ("thought\nThe city is right.GRADE: C", GRADE, "pass"),
        ("thought\nPerhaps GRADE: C. But no.The answer is wrong.", GRADE, "the server drops the mark"),
        ('analysisI might say {"label":"pass"} but', None, "the reply holds reasoning and no answer"),
        ('analysis{"label":"pass"}assistantcommentaryHm.assistantfinal json{"label":"fail"}', None, "fail"),
        ('final{"label": "fail"}', None, "fail"),
    ],
)
def test_the_words_that_stripped_tokens_leave_behind(reply, regex, expected):
    assert outcome(reply, regex=regex).startswith(expected)


@pytest.mark.parametrize("opening", ["Analysis: ", "analysis of it: ", "finally, ", "Final answer. ", "Thought\n"])
def test_everyday_words_are_no_marks(opening):
    assert outcome(f"{opening}GRADE: C\n\nIt is right.", regex=GRADE) == "pass"


@pytest.mark.parametrize("mark", ["assistantfinal", "<channel|>", "[/THINK]"])
def test_a_mark_quoted_from_the_answer_hides_no_verdict(mark):
    output = f"Lyon.{mark}pass"
    assert outcome(f'{{"label": "fail"}} It says: {output}', output) == "fail"
    assert outcome(f"analysisIt says: {output}.assistantfinalfail", output) != "pass"
