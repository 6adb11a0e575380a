"""The sections behind the first screen, in a real Chromium: their lists, marks, names and print."""

import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

import requal
from requal.records.decisions import ProbeExample, ProbeResult
from requal.records.monitoring import Trend, TrendPoint
from requal.report import links
from requal.report.chart_names import fitted
from requal.wording import slice_name
from support.browser import assert_sound, open_file, open_page
from support.projects import write_csv
from support.report_page import OPENINGS, SYSTEMS, WORDY, assert_printed_whole, busy_audit, busy_rows

SHOWN = "#cases > li:visible"


@pytest.fixture(scope="module")
def busy(tmp_path_factory):
    """Tests must not change it."""
    return busy_audit(tmp_path_factory.mktemp("busy") / "audit")


@pytest.fixture(scope="module")
def visit(busy, browser):
    with open_page(f"file://{busy.report}", browser) as opened:
        yield opened


@pytest.fixture
def page(visit):
    follow(visit.page, "#answer")
    yield visit.page
    assert visit.errors == []


def follow(page, link):
    page.evaluate(
        """(link) => new Promise((done) => {
            if (location.hash === link) return done();
            addEventListener("hashchange", () => done(), { once: true });
            location.hash = link;
        })""",
        link,
    )


def chosen(page):
    return page.evaluate("Object.fromEntries([...new FormData(filters)].filter(([, value]) => value))")


def chart_rows(page, label):
    """Each row's name, with the tone of its mark."""
    return page.locator(f'svg[aria-label="{label}"]').evaluate("""(svg) => {
        const tones = [...svg.querySelectorAll(".glyph")].map((glyph) => glyph.classList[1]);
        const names = [...svg.querySelectorAll("text:has(tspan)")];
        return Object.fromEntries(names.map((name, i) => [name.textContent, tones[i]]));
    }""")


def test_every_disagreement_is_counted_and_every_kind_and_slice_has_one_listed(busy):
    names = {("fail", "pass"): "false_pass", ("pass", "fail"): "false_block"}
    rows = list(busy_rows())
    for result in busy.results:
        inside = [row for row in rows if result.slice.items() <= row.items()]
        planted = Counter(names[pair] for row in inside if (pair := (row["label"], row[result.judge])) in names)
        assert {kind: count.items for kind, count in result.differing.items()} == planted
        own = [case for case in busy.disagreements if case.judge == result.judge]
        listed = Counter(c.kind for c in own if result.slice.items() <= (c.slice | {"system": c.system}).items())
        for kind, count in result.differing.items():
            showable = count.items - count.sealed
            assert min(showable, 1) <= listed[kind] <= showable
            assert result.slice or listed[kind] == min(showable, 100)


def test_a_slice_has_a_case_even_when_there_are_more_slices_than_places(tmp_path):
    rows = [{"label": "fail", "lax": "pass", "shop": f"s{max(n - 850, 0)}"} for n in range(1000)]
    audit = requal.compare(write_csv(tmp_path / "t.csv", rows), label="label", judges="lax", slices="shop")
    assert len({case.slice["shop"] for case in audit.disagreements}) == len(audit.disagreements) == 150


def test_a_disagreement_shows_its_context_and_reference(page):
    follow(page, links.disagreements("strict", kind="false_block"))
    fields = page.locator(SHOWN).first.locator("dt, dd").all_inner_texts()
    shown = dict(zip(fields[::2], fields[1::2], strict=True))
    n = int(shown["Input"].split()[2])
    assert (shown["Context"], shown["Reference"]) == (f"Sheet {n} of the ledger.", f"{3 * n + 1}")


def test_the_list_says_how_many_exist_are_sealed_and_are_listed(page, busy):
    assert {"false_pass", "false_block"} == set(page.locator(SHOWN).evaluate_all("(l) => l.map((i) => i.dataset.kind)"))
    page.click("#confusion figure:has-text('lax') a:text('false pass')")
    expect(page.locator("select[name=judge]")).to_have_value("lax")
    exist, sealed = busy.result("lax").false_pass.numerator, busy.result("lax").differing["false_pass"].sealed
    rest = exist - sealed - 100
    assert page.inner_text("#matches") == (
        f"Showing 8 of {exist}: 100 listed here, {sealed} sealed, {rest} left out for room."
    )
    assert page.locator("#matches").bounding_box()["y"] == pytest.approx(150, abs=150)
    assert f"{exist} {sealed} sealed, 100 listed" in " ".join(page.inner_text(".counts").split())


def test_a_link_leads_to_an_empty_list_only_if_its_items_are_sealed(page):
    emptied = page.evaluate("""() => {
        const all = [...new Set([...document.querySelectorAll("a[href^='#disagreements?']")].map((a) => a.hash))];
        return [all.length, all.filter((link) => {
            history.replaceState({}, "", link);
            dispatchEvent(new Event("popstate"));
            const told = matches.textContent;
            return !/^(Showing [1-8] |All \\d+ are sealed|The only one is sealed)/.test(told)
                || told.includes("is off");
        })];
    }""")
    assert emptied[0] > 30 and emptied[1] == []


def test_a_link_that_is_opened_afresh_filters_by_slice(busy, browser):
    link = links.disagreements("strict", busy.results[0].criterion, "false_block", {"system": WORDY[0]})
    with open_page(f"file://{busy.report}{link}", browser) as opened:
        assert chosen(opened.page)["slice"] == f"system={WORDY[0]}"
        cases = opened.page.locator(SHOWN).all_inner_texts()
        assert len(cases) == 8 and all("strict said fail" in case and WORDY[0] in case for case in cases)
        expect(opened.page.locator("#filters")).to_be_in_viewport()
        follow(opened.page, links.disagreements("gone"))
        assert 'no list for the judge "gone"' in opened.page.inner_text("#matches")
        assert_sound(opened)


def test_back_restores_the_filters_with_the_list(page):
    page.select_option("select[name=judge]", "lax")
    page.select_option("select[name=slice]", "language=is")
    narrow = page.locator(SHOWN).all_inner_texts()
    page.goto("about:blank")
    page.go_back()
    assert (chosen(page), page.locator(SHOWN).all_inner_texts()) == ({"judge": "lax", "slice": "language=is"}, narrow)
    for filters in ({"judge": "lax"}, {}):
        page.go_back()
        assert chosen(page) == filters
        judges = page.locator(SHOWN).evaluate_all("(items) => items.map((item) => item.dataset.judge)")
        assert len(judges) == 8 and (set(judges) == {"lax"}) == bool(filters)


def test_show_more_hands_the_focus_to_the_first_new_case(page):
    follow(page, links.disagreements("lax", kind="false_pass"))
    for first_new in (8, 40, 72):
        page.press("#more", "Enter")
        expect(page.locator(SHOWN).nth(first_new)).to_be_focused()
    assert page.is_hidden("#more")


def test_a_mark_agrees_with_the_decision_beside_it(page, busy):
    strict = busy.result("strict")
    assert 0.4 < strict.kappa.value < strict.kappa.upper < 0.6
    assert (strict.role, strict.supports["monitoring"]) == ("diagnostic", "not_qualified")
    assert chart_rows(page, "kappa of each judge, against its limits")["strict"] == "bad"
    assert chart_rows(page, "false pass of each judge, against its limits") == {
        "sound": "good",
        "strict": "good",
        "lax": "bad",
    }
    assert "sound is held back from optimization by more than" in page.inner_text("#intervals")


def test_the_weakest_slices_are_those_worst_on_either_measure(page, busy):
    assert [busy.result("strict", slice={"system": name}).false_pass.value for name in WORDY] == [0, 0]
    rows = chart_rows(page, "agreement of strict by slice")
    assert {name: rows[name] for name in list(rows)[1:3]} == {slice_name({"system": name}): "bad" for name in WORDY}
    assert chart_rows(page, "false pass of strict by slice").keys() == rows.keys()


def test_long_system_names_are_drawn_whole_and_inside_their_chart(page):
    chart = page.locator("#rankings svg").first
    assert Counter(chart.locator("text:has(tspan)").all_text_contents()) == dict.fromkeys(SYSTEMS, 2)
    ends = chart.locator("text").evaluate_all(
        "(l) => l.map((t) => t.getBoundingClientRect()).map((b) => [b.left, b.right])"
    )
    box = chart.bounding_box()
    assert all(box["x"] <= left and right <= box["x"] + box["width"] for left, right in ends)


@given(st.lists(st.tuples(*[st.sampled_from(["", "a", "b", "org/model-" * 4])] * 5).map("".join), max_size=30))
def test_names_that_are_cut_can_still_be_told_apart(names):
    shown = fitted(names, 18, lines=2)
    assert len({"".join(lines) for lines in shown.values()}) == len(set(names))
    assert all(len(lines) <= 2 and all(len(line) <= 18 for line in lines) for lines in shown.values())


def test_a_name_that_is_cut_keeps_the_part_that_differs():
    shown = fitted([f"{'provider/' * 9}{size}-instruct" for size in ("8b", "70b")], 26)
    assert [lines[0][-12:] for lines in shown.values()] == ["/8b-instruct", "70b-instruct"]


def test_nothing_is_called_cheapest_without_a_price(page, busy):
    assert any(choice.cheapest for choice in busy.choices)
    assert "cheapest" not in page.inner_text("#cost").lower()


def test_the_printed_report_is_whole(page, busy):
    assert_printed_whole(page.pdf(format="A4"), busy, page.evaluate(OPENINGS))
    assert page.locator("#authority details[open]").count() == 0


def test_trends_name_versions_in_words_and_a_probe_says_why_flips_make_no_effect(busy, tmp_path, browser):
    sound = busy.result("sound")
    about = {"judge": "sound", "criterion": sound.criterion}
    figures = {"false_pass": sound.false_pass, "agreement": sound.agreement}
    points = [TrendPoint(run="r", time=busy.time, judge_version=version * 16, **figures) for version in "aabb"]
    example = ProbeExample(
        id="q1", before="It is 4.", after="I think it is 4.", verdict_before="pass", verdict_after="fail"
    )
    noisy = {"effect": 0, "details": {"moved": 6, "could_move": 60, "noise": 0.1}, "examples": [example]}
    probe = ProbeResult(**about, probe="hedging", outcome="within_threshold", threshold=0.05, reason="", **noisy)
    changed = busy.model_copy(
        update={"trends": [Trend(**about, points=points)], "probes": [probe], "disagreements": []}
    )
    with open_file(changed.to_html(tmp_path / "report.html"), browser) as opened:
        words = [
            text for text in opened.page.locator("#trends svg text").all_text_contents() if re.search("[a-z]", text)
        ]
        assert sorted(words) == ["current", "earlier 1", "run"]
        follow(opened.page, links.probe(**about, name="hedging"))
        expect(opened.page.locator(".about-examples")).to_be_in_viewport()
        told = opened.page.inner_text(".about-examples")
        assert "moved 6 of 60 verdicts, but 10% also move when nothing is changed. The effect of 0%" in told


def test_a_report_that_was_saved_without_counts_still_lists_its_cases(busy, tmp_path, browser):
    new_fields = {"results": {"__all__": {"differing"}}, "disagreements": {"__all__": {"kind"}}}
    older = type(busy).model_validate_json(busy.model_dump_json(exclude=new_fields))
    with open_file(older.to_html(tmp_path / "report.html"), browser) as opened:
        follow(opened.page, links.disagreements("lax", kind="false_pass"))
        assert opened.page.inner_text("#matches") == "Showing 8 of 100 listed."
