"""Who is dealt what by `requal label`, over HTTP, and what their answers come to."""

import json
from collections import Counter
from datetime import timedelta

import pytest

import requal
from requal.clock import in_utc
from requal.labels.rounds import outstanding
from requal.pipeline.inputs import Inputs
from requal.store.workspace import Workspace
from support.label_server import id_on, serving, text_of, unlabelled_project, visitors
from support.labelling import answered, doubts, id_of, labels_and_doubts, send_back
from support.projects import RUBRIC, stored, sums
from support.steps import decided


@pytest.fixture
def long_silence(monkeypatch):
    """Each call puts the server's clock on by more than the ten minutes that make a labeller absent."""
    silences = []
    monkeypatch.setattr("requal.labels.served.desk.in_utc", lambda now: in_utc(now) + sum(silences, timedelta()))
    return lambda: silences.append(timedelta(minutes=11))


def right_labels(count):
    return {row["id"]: row["label"] for row in sums(count)}


def sample_order(project):
    with Workspace(project) as space, Inputs(space).stored():
        ids = dict(space.db.connection.sql("select item, id from population").fetchall())
        return [ids[row["item"]] for row in outstanding(space)]


def test_stopping_early_leaves_the_start_of_the_order_with_its_overlap_and_right_weights(tmp_path):
    project = unlabelled_project(tmp_path, sums(200))
    with serving(project, "ada", "ben", "cy", size=100, overlap=0.25) as server:
        order, team = sample_order(project), visitors(server)
        assert server.drawn.added == len(order) == 100 and order != sorted(order)
        done = [id_on(entry) for _ in range(15) for person in team for entry in person.work(1)]
        held = [id_on(entry) for person in team for entry in person.hand()]
        dealt = Counter(done + held)
        assert set(dealt) == set(order[: len(dealt)]) and len(held) == 15
        twice = [n for n, name in enumerate(order) if dealt[name] == 2]
        assert twice == list(range(1, twice[-1] + 1, 4)) and len(dealt) - twice[-1] <= 5 and max(dealt.values()) == 2

    assert labels_and_doubts(project) == ({name: right_labels(200)[name] for name in done}, {})
    rows = stored(project, "annotations")
    assert len({(row["item"], row["annotator"]) for row in rows}) == len(rows) == 45
    assert {(row["kind"], row["blind"]) for row in rows} == {("program", True)}
    support = decided(project)[0].support
    assert (support.labelled, support.selection_unknown, support.doubtful) == (len(set(done)), 0, 0)
    assert support.max_weight == pytest.approx(200 / len(set(done)), rel=0.2)
    assert support.max_weight * len(set(done)) == pytest.approx(100 / stored(project, "samples")[0]["rate"])


def test_what_an_absent_labeller_holds_goes_to_others_first_and_raises_no_doubt(tmp_path, long_silence):
    project = unlabelled_project(tmp_path)
    with serving(project, "ada", "ben") as server:
        ada, ben = visitors(server)
        left_behind = ada.hand()
        long_silence()
        assert [id_on(entry) for entry in ben.work(5)] == [id_on(entry) for entry in left_behind]
        # Her page was still open. The answer is kept, and says nothing of the entries before it.
        ada.answer(left_behind[3])
        assert not {entry["token"] for entry in ada.hand()} & {entry["token"] for entry in left_behind}
    labels, doubtful = labels_and_doubts(project)
    assert (set(labels), doubtful) == ({id_on(entry) for entry in left_behind}, {})
    assert Counter(row["annotator"] for row in stored(project, "assignments")) == {"ben": 5, "ada": 1}


def test_a_present_labellers_items_stay_theirs(tmp_path):
    with serving(unlabelled_project(tmp_path, sums(8)), "ada", "ben") as server:
        ada, ben = visitors(server)
        held = ada.hand()
        assert len(ben.work()) == 3 and ada.hand() == held
        assert "nothing for you now" in ben.ask("api/items", {})["message"]
        ada.work()
        assert ben.ask("api/items", {})["message"] == "Nothing is left to label. Thank you."


def test_skipped_unclear_and_cleared_items_are_doubtful_until_another_person_rules(tmp_path, long_silence):
    project = unlabelled_project(tmp_path, sums(8))
    with serving(project, "ada") as server:
        (ada,) = visitors(server)
        skipped, unclear, cleared, labelled, unreached = ada.hand()
        ada.answer(unclear, "cannot tell", notes="No idea")
        ada.answer(cleared)
        ada.answer(labelled)
        ada.answer(cleared, "")
        assert ada.hand()[:2] == [cleared, unreached] and len(ada.hand()) == 5
        assert server.progress().for_another == 3 and "--adjudicator" in server.progress().notes[0]
    expected = {id_on(skipped): "skipped", id_on(unclear): "cannot_tell", id_on(cleared): "withdrawn"}
    assert doubts(project) == expected

    with serving(project, "Ada", adjudicators=["cy"]) as server:
        ada, cy = visitors(server)
        long_silence()
        ruled = {id_on(entry): entry for entry in cy.work()}
        assert ruled.keys() == expected.keys() and "No idea" in text_of(ruled[id_on(unclear)])
        assert len(ada.work()) == 4
    assert labels_and_doubts(project) == (right_labels(8), {})
    assert decided(project)[0].support.selection_unknown == 0


def test_a_dispute_goes_to_a_third_person_and_only_they_see_the_answers(tmp_path):
    project = unlabelled_project(tmp_path, sums(4))
    with serving(project, "ada", "ben", "cy", overlap=1) as server:
        ada, ben, cy = visitors(server)
        disputed = ada.hand()[0]
        ada.answer(disputed, "pass", notes="Looks fine")
        ada.work()
        ben.work(decide=lambda entry: "fail" if id_on(entry) == id_on(disputed) else None)
        assert ada.hand() == ben.hand() == []
        assert "Looks fine" not in "".join(ben.heard) and '"ada"' not in "".join(ben.heard)
        assert [(pair.shared, pair.agreed) for pair in server.progress().pairs] == [(4, 3)]
        (ruling,) = cy.work()
        assert (id_on(ruling), ruling["purpose"]) == (id_on(disputed), "adjudication")
        assert "Looks fine" in text_of(ruling)
    assert labels_and_doubts(project) == (right_labels(4), {})


def test_an_item_that_nobody_can_label_stops_after_two_rulings(tmp_path):
    project = unlabelled_project(tmp_path, sums(1))
    with serving(project, "a", "b", "c", "d") as server:
        for person, asked, stuck in zip(visitors(server), (1, 1, 1, 0), (0, 0, 1, 1), strict=True):
            assert len(person.work(decide=lambda _: "cannot tell")) == asked
            assert server.progress().for_another == stuck
    assert doubts(project) == {"q0000": "cannot_tell"}


def test_whoever_has_seen_the_answers_cannot_then_give_a_blind_one(tmp_path, long_silence):
    with serving(unlabelled_project(tmp_path, sums(1)), "ada", "ben") as server:
        ada, ben = visitors(server)
        (old,) = ada.hand()
        long_silence()
        ben.work(decide=lambda _: "cannot tell")
        assert server.progress().doubtful == 1
        assert [entry["purpose"] for entry in ada.hand()] == ["adjudication"]
        ada.answer(old, status=409)


def test_clearing_the_side_that_saw_a_failure_does_not_end_a_dispute(tmp_path):
    project = unlabelled_project(tmp_path, sums(1))
    with serving(project, "ada", "ben", overlap=1) as server:
        ada, ben = visitors(server)
        (entry,) = ada.work(decide=lambda _: "fail")
        ben.work(decide=lambda _: "pass")
        ada.answer(entry, "")
    assert doubts(project) == {"q0000": "disputed"}


def test_the_latest_answer_stands_and_nobody_votes_twice_by_packet_and_server(tmp_path):
    project = unlabelled_project(tmp_path, sums(3))
    requal.sample(project, size=3, annotators=["Ada"])
    with serving(project, "ada") as server:
        (ada,) = visitors(server)
        first, second, third = ada.hand()
        ada.answer(first, "pass", id="one", labelled_at="2030-01-01T10:00:00Z")
        ada.answer(first, "fail", id="two", labelled_at="2030-01-01T10:00:05Z")
        # A retry and a request that was slow on its way, both from before the correction.
        ada.answer(first, "pass", id="one")
        assert ada.answer(first, "pass", labelled_at="2030-01-01T10:00:02Z")["labelled"] == 1
        ada.answer(second, "pass")

        rows = answered(project / "packets" / "round-1-ada.csv")
        send_back(project, [row | {"label": "fail"} for row in rows if id_of(row) != id_on(first)])
        ada.answer(third, "pass")
    assert labels_and_doubts(project) == ({id_on(first): "fail", id_on(second): "fail", id_on(third): "pass"}, {})
    assert len({row["annotator"] for row in stored(project, "annotations")}) == 1


def test_pairs_are_stored_by_answer_and_claims_one_by_one(tmp_path, long_silence):
    rows = [row | {"other": "No.", "claims": json.dumps([row["output"], "It is a sum."])} for row in sums(8)]
    criterion = RUBRIC["criteria"][0]

    def project_of(design, columns):
        rubric = RUBRIC | {"criteria": [criterion | {"design": design}]}
        return unlabelled_project(tmp_path / design, rows, rubric=rubric, source={"columns": columns})

    pairs = project_of("pairwise", {"output_b": "other"})
    with serving(pairs, "ada") as server:
        (ada,) = visitors(server)
        ada.work(decide=lambda entry: "B" if dict(entry["parts"])["output_a"] == "No." else "A")
        assert server.progress().judges[0].failure_rate is None
    assert {row["order_shown"] for row in stored(pairs, "assignments")} == {"AB", "BA"}
    assert Counter(labels_and_doubts(pairs)[0].values()) == {"A": 8}

    claims = project_of("claims", {"claims": "claims"})
    with serving(claims, "ada", "ben") as server:
        ada, ben = visitors(server)
        ada.work(3)
        long_silence()
        assert len(ben.work()) == 13
    assert labels_and_doubts(claims) == (right_labels(8), {})


def test_a_changed_codebook_takes_back_what_is_held_and_asks_again(tmp_path):
    project = unlabelled_project(tmp_path, sums(3))
    with serving(project, "ada") as server:
        (ada,) = visitors(server)
        ada.work(1)
        old = ada.hand()
        (project / "rubric.yaml").write_text("criteria: [")
        assert "rubric.yaml" in server.progress().notes[0] and ada.hand() == old

        polite = {"version": 2, "criteria": [{"id": "correct", "question": "Is it polite?"}]}
        (project / "rubric.yaml").write_text(json.dumps(RUBRIC | polite))
        assert server.progress().notes == []
        ada.answer(old[0], "fail")
        assert ada.ask("api/items", {})["criteria"][0]["question"] == "Is it polite?"
        assert labels_and_doubts(project)[0] == {}
        assert len(ada.work(decide=lambda _: "pass")) == 3
    assert set(labels_and_doubts(project)[0].values()) == {"pass"}
