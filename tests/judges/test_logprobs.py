"""A score comes from the tokens at which the model chose its label, and from no others."""

import math
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from requal.config.rubric import Criterion
from requal.judges.reading import Unreadable
from support.replies import CORRECT, rating, reading

VERDICT = r"Verdict: \**(\w+)"
PAIR = Criterion(id="better", question="Which is better?", design="pairwise")


def scored(*tokens, text=None, criterion=CORRECT, values=None, **keys):
    """A token is a string, if sure, or the chances of the tokens in its place, the chosen one first."""
    places = [{token: 1, "\u2205": 1e-12} if isinstance(token, str) else token for token in tokens]
    logprobs = [(next(iter(place)), {t: math.log(p) for t, p in place.items()}) for place in places]
    text = text or "".join(token for token, _ in logprobs)
    fields = reading(text, criterion=criterion, logprobs=logprobs, values=values or {}, **keys)
    return fields["verdict"], fields["score"], fields["confidence"]


def near(verdict, score, confidence):
    return verdict, pytest.approx(score, abs=1e-6), pytest.approx(confidence, abs=1e-6)


DOUBT = {" pass": 0.55, " fail": 0.45}
REASON = ("\n", "Reason", ":", " the", " tests", " all", " pass", ".")


@pytest.mark.parametrize("parser", [{"regex": VERDICT}, {"function": lambda text: re.search(VERDICT, text)[1]}])
def test_the_labels_word_in_the_reason_is_not_the_label(parser):
    assert scored("Verdict", ":", DOUBT, *REASON, **parser) == near("pass", 0.55, 0.55)
    assert scored(*REASON, "\nVerdict", ":", DOUBT, **parser) == near("pass", 0.55, 0.55)


def test_a_verdict_that_is_repeated_is_as_sure_as_its_least_sure_telling():
    assert scored("Verdict:", DOUBT, "\nSo, Verdict:", " pass", regex=VERDICT) == near("pass", 0.55, 0.55)


def test_a_function_may_return_another_word_than_the_models():
    tokens = ({"Yes": 0.7, "No": 0.3}, ",", " they", " pass")
    assert scored(*tokens, function=lambda text: "pass" if text.startswith("Yes") else "fail") == near("pass", 0.7, 0.7)


def test_a_json_path_finds_its_own_key():
    tokens = ('{"verdict": "', {"pass": 0.6, "fail": 0.4}, '", "label": "', "pass", '"}')
    assert scored(*tokens, parser={"json_path": "verdict"}) == near("pass", 0.6, 0.6)


def test_a_draft_in_the_reasoning_is_not_the_label():
    tokens = ('{"label": "', "pass", '"}', "</think>", '{"label": "', {"pass": 0.6, "fail": 0.4}, '"}')
    assert scored(*tokens) == near("pass", 0.6, 0.6)
    assert scored(*tokens, "<|im_end|>", text='{"label": "pass"}') == near("pass", 0.6, 0.6)


@pytest.mark.parametrize(
    ("tokens", "expected"),
    [
        pytest.param([{"9": 0.55, "1": 0.45}], ("9", 9, 0.55), id="a 1 may start 10"),
        pytest.param([{"9": 0.5, "10": 0.3, "1": 0.2}], ("9", 7.7, 0.5), id="unless 10 is a token"),
        pytest.param([{"1": 0.6, "9": 0.4}, {"0": 0.75, "\n": 0.25}], ("10", 8.25, 0.45), id="10 in two tokens"),
        pytest.param([{"1": 0.6, "2": 0.4}, {"\n": 0.5, "0": 0.5}], ("1", 4.1, 0.3), id="1 that could have gone on"),
    ],
)
def test_levels_that_start_alike_are_told_apart(tokens, expected):
    assert scored("Score: ", *tokens, regex=r"Score: (\d+)", criterion=rating(10)) == near(*expected)


@pytest.mark.parametrize(
    ("tokens", "expected"),
    [
        pytest.param([{" pass": 0.4, " Pass": 0.2, " FAIL": 0.2, "fail": 0.2}], ("pass", 0.6, 0.6), id="case"),
        pytest.param([{" p": 0.6, " f": 0.4}, "ass"], ("pass", 0.6, 0.6), id="split"),
        pytest.param([{" pass": 0.6, " fails": 0.4}], ("pass", 0.6, 0.6), id="ending"),
        pytest.param([{" **": 0.6, " fail": 0.4}, "pass", "**"], ("pass", 0.6, 0.6), id="chosen at the bold type"),
        pytest.param([{" pass": 0.6, " insufficient": 0.2, " fail": 0.2}], ("pass", 0.75, 0.6), id="abstention"),
        pytest.param([{" correct": 0.6, " in": 0.4}], ("pass", 0.6, 0.6), id="incorrect or insufficient"),
        pytest.param([{" pass": 0.6}], ("pass", 0.6, 0.6), id="no rivals listed"),
    ],
)
def test_each_rival_counts_for_the_label_that_it_could_start(tokens, expected):
    assert scored("Verdict:", *tokens, regex=VERDICT) == near(*expected)


def test_a_teams_words_that_share_their_first_token_are_followed_until_they_part():
    values, label = {"fully_met": "pass", "fully_missed": "fail"}, ("fully", {"_met": 0.6, "_miss": 0.4})
    assert scored("Verdict: ", *label, regex=VERDICT, values=values) == near("pass", 0.6, 0.6)


def test_a_pair_has_a_confidence_and_no_score():
    assert scored('{"label": "', {"A": 0.5, "B": 0.3, "tie": 0.2}, '"}', criterion=PAIR) == near("A", None, 0.5)


def test_tokens_may_be_bytes_or_be_spelled_as_the_tokenizer_does():
    tokens = ("\\xe5\\xaf", "\\xb9", "\u010aVerdict", ":", {"\u0120pass": 0.6, "\u0120fail": 0.4})
    assert scored(*tokens, text="对\nVerdict: pass", regex=VERDICT) == near("pass", 0.6, 0.6)


def test_log_probabilities_of_another_text_give_no_score():
    with pytest.raises(Unreadable, match="do not hold the label"):
        scored("All", " tests", " pass", text="Verdict: pass", regex=VERDICT)


words = st.lists(st.sampled_from([" pass", " fail", " the", ".", " passes", "\n", " 1"]), max_size=6)


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(words, words, st.floats(0.01, 0.99), st.booleans())
def test_nothing_in_the_reason_moves_the_score(before, after, chance, passes):
    label = {"pass": chance, "fail": 1 - chance} if passes else {"fail": 1 - chance, "pass": chance}
    tokens = ('{"rationale": "', *before, '", "label": "', label, '", "more": "', *after, '"}')
    assert scored(*tokens)[1] == pytest.approx(chance)
