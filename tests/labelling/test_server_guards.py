"""What a link gives, and what the labelling server refuses."""

import shutil
import subprocess

import pytest

import requal
from requal.commands.label.address import ServerAddress
from requal.errors import InputError
from support.label_server import Visitor, serving, unlabelled_project, visitors
from support.projects import command, files_in, sums

PROXY = "https://labels.example.com/team"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    rows = [
        row | {"id": f"hidden-id-{n}", "system": "hidden-system", "old": row["label"], "gold_note": "hidden-note"}
        for n, row in enumerate(sums(40))
    ]
    judges = [{"name": "hidden-judge", "type": "column", "column": "old"}]
    with serving(unlabelled_project(tmp_path_factory.mktemp("guards"), rows, judges=judges), "ada", "ben") as running:
        yield running


def test_a_link_gives_its_owners_items_and_nothing_else(server):
    ada, ben = visitors(server)
    ada.work(2)
    reply = ada.ask("api/items", {})
    assert set(reply) == {"name", "annotator", "message", "criteria", "entries", "labelled", "left"}
    assert {name for entry in reply["entries"] for name, _ in entry["parts"]} == {"input", "output"}
    assert "hidden-" not in "".join(ada.heard)
    assert "What is" not in ada.send("label")[1] + ada.send("organise")[1]
    ben.answer(reply["entries"][0], status=409)
    ada.ask("api/progress", status=401)
    ada.ask("api/orders", {"action": "pause"}, status=401)
    Visitor(server.organiser).ask("api/items", {}, status=401)
    assert len({ada.token, ben.token, Visitor(server.organiser).token}) == 3 and len(ada.token) == 32


@pytest.mark.parametrize("token", ["", "a" * 32, "é"])
def test_a_wrong_token_gets_nothing(server, token):
    stranger = Visitor(f"{server.links['ada'].partition('#')[0]}#{token}")
    for path, body in (("api/items", {}), ("api/answers", {}), ("api/progress", None), ("api/orders", {})):
        assert set(stranger.ask(path, body, status=401)) == {"error"}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "127.0.0.1.other.example"}, 403),
        ({"Host": "other.example@127.0.0.1"}, 403),
        ({"Host": "127.0.0.1:port"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_host_and_origin_are_checked(server, headers, status):
    assert visitors(server)[0].send("api/items", {}, headers)[0] == status


def test_on_every_interface_it_answers_to_numbers_but_not_to_strange_names():
    address = ServerAddress("0.0.0.0", 8765)
    assert address.allows_host("192.0.2.7:8765") and not address.allows_host("other.example:8765")
    assert not ServerAddress("127.0.0.1", 8765).allows_host("192.0.2.7:8765")
    assert ServerAddress("192.0.2.7", 8765).is_exposed and not ServerAddress("127.0.0.1", 8765).is_exposed


def test_a_large_or_malformed_request_is_refused_and_records_nothing(server):
    ben = visitors(server)[1]
    entry = ben.hand()[0]
    assert ben.send("api/answers", b" " * 70_000)[0] == 413
    assert ben.send("api/answers", iter([b" " * 35_000] * 2))[0] == 413
    for body in (b"", b"[]", b"\xff", b'{"id": "\\ud800"}'):
        assert ben.send("api/answers", body)[0] == 400
    assert "not one of this question's labels" in ben.answer(entry, "maybe", status=400)["error"]
    assert ben.answer(entry, notes="n" * 4001, status=400)["error"].startswith("notes")
    assert ben.hand()[0] == entry and ben.ask("api/items", {})["labelled"] == 0


def test_behind_a_proxy_links_carry_its_address_and_can_all_be_ended(tmp_path):
    project = unlabelled_project(tmp_path)
    with serving(project, "ada", url=PROXY) as server:
        page, _, token = server.links["ada"].partition("#")
        assert page == f"{PROXY}/label"
        ada = Visitor(f"http://127.0.0.1:{server.port}/label#{token}")
        for host in ("labels.example.com", f"127.0.0.1:{server.port}"):
            assert ada.send("api/items", {}, {"Host": host, "Origin": "https://labels.example.com"})[0] == 200
        with pytest.raises(InputError, match="already serving"):
            serving(project, "ben")
        with pytest.raises(InputError, match=r"cannot listen .*\n.*--port"):
            serving(unlabelled_project(tmp_path / "other"), "ben", port=server.port)
    with serving(project, "ada", new_links=True) as server:
        Visitor(f"http://127.0.0.1:{server.port}/label#{token}").ask("api/items", {}, status=401)
        assert len(visitors(server)[0].hand()) == 5

    assert (project / ".links" / "secret").stat().st_mode & 0o077 == 0
    if shutil.which("git"):
        subprocess.run(["git", "init", "-q", project], check=True)
        untracked = subprocess.check_output(["git", "-C", project, "status", "--porcelain", "-uall"], text=True)
        assert "requal.yaml" in untracked and ".links" not in untracked


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"kind": "people"}, "not a kind of label"),
        ({"annotators": ["Ada", "ada"]}, "given twice"),
        ({"annotators": ["ada"], "adjudicators": ["ada"]}, "given twice"),
        ({"annotators": [" "]}, "no name"),
        ({"overlap": 20}, "overlap"),
        ({"url": "labels.example.com"}, "not a web address"),
        ({"role": "monitor"}, "monitoring"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(tmp_path, options, cause):
    project = unlabelled_project(tmp_path)
    before = files_in(project)
    with pytest.raises(InputError, match=cause):
        requal.label(project, **{"kind": "program", "port": 0} | options)
    assert files_in(project) == before


def test_the_kind_is_never_defaulted(tmp_path):
    refused = command("label", "--project", unlabelled_project(tmp_path))
    assert refused.exit_code == 2 and "--kind" in refused.stderr
