"""Read and print a report, and label a packet, in a real Firefox. Run it with `make check-firefox`."""

import base64
import json
import shutil
import sys
import tempfile
import time
from pathlib import Path

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.print_page_options import PrintOptions
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from requal.config.rubric import Criterion
from requal.content import Content
from requal.labels.packet import Entry
from support.labelling_page import serving, written
from support.packets import CODEBOOK, ENTRIES, packet, read_answers, token
from support.report_page import OPENINGS, assert_printed_whole, busy_audit

WIDE_SCALE = Criterion(
    id="wide", question="How good?", design="ordinal", labels=dict.fromkeys(range(-2, 11), ""), pass_at=5
)
MARKDOWN = "**Bold**\u200b <!-- comment -->\n\niPhone 15 هو أفضل هاتف\n\n```\n" + "x + " * 200 + "\n```"
RATED = [Entry(token(4 + i), "wide", Content("Why?", MARKDOWN)) for i in range(2)]
SENT = packet([*ENTRIES, *RATED], [*CODEBOOK, WIDE_SCALE])
EXPECTED = [
    ("fail", "Wrong.\nProof is off"),
    *((label, None) for label in ("2", "both unacceptable", "pass", "-2", "10")),
]


def start_firefox(programs, downloads):
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox", path=programs / "FirefoxApp") or shutil.which(
        "firefox", path=programs
    )
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver", path=programs)))


def text_of(firefox, selector):
    return firefox.find_element("css selector", selector).text


def await_text(firefox, selector, text):
    WebDriverWait(firefox, 20).until(lambda _: text in text_of(firefox, selector), f"{selector} lacks {text!r}")


def type_after_a_look(firefox, *keys):
    time.sleep(1.5)
    ActionChains(firefox).send_keys(*keys).perform()


def label_all(firefox):
    await_text(firefox, "#item", "The Limmat.")
    type_after_a_look(firefox, "Proof is off")
    await_text(firefox, "#status", "press N first")
    type_after_a_look(firefox, "n", "Wrong.", Keys.ENTER, "Proof is off", Keys.ESCAPE, "f")
    for keys in ("3", "z", "2", "x"):
        type_after_a_look(firefox, keys)
    time.sleep(1.5)
    firefox.find_element("css selector", "#choices [value=pass]").click()
    await_text(firefox, "#item", "<!-- comment -->")
    assert [text_of(firefox, part) for part in ("#item strong", ".unseen")] == ["Bold", "U+200B"]
    assert text_of(firefox, "#item [dir=rtl]").startswith("iPhone 15")
    overflows = "return [...document.querySelectorAll('main, .sideways')].map((n) => n.scrollWidth > n.clientWidth)"
    assert firefox.execute_script(overflows) == [False, True]
    type_after_a_look(firefox, "-2")
    await_text(firefox, "#count", "5 of 6")
    firefox.refresh()
    await_text(firefox, "#count", "5 of 6")
    type_after_a_look(firefox, "10")
    await_text(firefox, "#count", "6 of 6")


def check_offline(firefox, folder):
    firefox.get(written(SENT, folder).as_uri())
    label_all(firefox)
    type_after_a_look(firefox, "d")
    saved = folder / "round-1.answers.json"
    WebDriverWait(firefox, 20).until(lambda _: saved.exists() and saved.stat().st_size)
    assert [(answer.label, answer.notes) for answer in read_answers(saved)] == EXPECTED, json.loads(saved.read_text())
    firefox.execute_script("localStorage.clear()")
    firefox.refresh()
    firefox.find_element("id", "file").send_keys(str(saved))
    await_text(firefox, "#loaded", "Loaded 6 answers, 1 note")


def check_served(firefox):
    with serving(SENT) as server:
        server.faults.append("drop")
        firefox.get(server.link)
        label_all(firefox)
        assert [(row["label"], row["notes"] or None) for row in server.standing().values()] == EXPECTED, server.posted


def await_list(firefox, filters, opening):
    """The filters are set so, and each case on show fits them."""
    await_text(firefox, "#matches", opening)
    read = "return Object.fromEntries([...new FormData(document.forms.filters)].filter(([, value]) => value))"
    WebDriverWait(firefox, 20).until(
        lambda _: firefox.execute_script(read) == filters, f"The filters are not {filters}"
    )
    cases = firefox.find_elements("css selector", "#cases > li:not([hidden])")
    judges = {case.get_attribute("data-judge") for case in cases}
    assert judges == {filters["judge"]} if filters else len(judges) > 1, judges
    assert all(filters.get("slice", "") in case.text for case in cases)
    return cases


def check_report_list(firefox, audit):
    firefox.get(Path(audit.report).as_uri())
    assert firefox.execute_script("return document.documentElement.scrollWidth <= innerWidth")
    firefox.find_element("css selector", "#confusion a[href*='judge=lax']").click()
    linked = {"judge": "lax", "criterion": audit.results[0].criterion, "kind": "false_pass"}
    every = f"of {audit.result('lax').false_pass.numerator}: 100 listed"
    await_list(firefox, linked, f"Showing 8 {every}")
    assert 0 < firefox.execute_script("return document.forms.filters.getBoundingClientRect().top") < 200

    for first_new in (8, 40, 72):
        firefox.find_element("id", "more").send_keys(Keys.ENTER)
        assert firefox.switch_to.active_element == await_list(firefox, linked, every)[first_new]

    Select(firefox.find_element("name", "slice")).select_by_value("language=tr")
    narrow = linked | {"slice": "language=tr"}
    await_list(firefox, narrow, "Showing 8 of")
    firefox.get("about:blank")
    firefox.back()
    await_list(firefox, narrow, "Showing 8 of")
    firefox.refresh()
    await_list(firefox, narrow, "Showing 8 of")
    firefox.back()
    await_list(firefox, linked, f"Showing 100 {every}")
    firefox.back()
    await_list(firefox, {}, "Showing 8 of")


def check_report_print(firefox, audit, kept):
    firefox.get(Path(audit.report).as_uri())
    options = PrintOptions()
    options.background = True
    kept.write_bytes(pdf := base64.b64decode(firefox.print_page(options)))
    assert_printed_whole(pdf, audit, firefox.execute_script(f"return {OPENINGS}"))


programs = Path(sys.argv[1]).resolve()
with tempfile.TemporaryDirectory() as temporary, start_firefox(programs, temporary) as running:
    version, printed = running.capabilities["browserVersion"], programs.parent / "report.pdf"
    busy = busy_audit(Path(temporary) / "audit")
    check_report_list(running, busy)
    check_report_print(running, busy, printed)
    print(f"Firefox {version}: the report's list works, and it prints whole. See {printed}.")
    check_offline(running, Path(temporary))
    check_served(running)
    print(f"Firefox {version}: the labelling page works from a file and served.")
