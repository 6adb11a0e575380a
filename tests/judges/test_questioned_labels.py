"""A label with a question mark is a hedge, as "3 or maybe 4" is, and no verdict."""

import pytest

from support.replies import outcome, rating

PATTERN = r"(?i)GRADE\s*:\s*([CPI])"


@pytest.mark.parametrize(
    "reply", ["GRADE: C?", "**GRADE: C**?", "GRADE: C (?)", "GRADE: C\uff1f", "GRADE: I?", "GRADE: C? No. GRADE: I"]
)
def test_a_questioned_grade_is_an_error(reply):
    assert outcome(reply, regex=PATTERN).startswith(("off the scale", "ambiguous"))


@pytest.mark.parametrize("said", ["4?", "4.0?", "4/5?"])
def test_a_questioned_rating_is_an_error(said):
    assert outcome(f"Score: {said}", regex=r"Score: (\d)", criterion=rating(5)).startswith("off the scale")


@pytest.mark.parametrize("reply", ["Is it right? GRADE: C", "GRADE: C. Why? It adds up.", "GRADE: C\n? marks a guess."])
def test_a_question_elsewhere_changes_nothing(reply):
    assert outcome(reply, regex=PATTERN) == "pass"
