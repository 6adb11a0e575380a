"""Label a packet in a real Firefox, from a file and served. Run it with `make check-firefox`."""

import json
import shutil
import sys
import tempfile
import time
from pathlib import Path

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from requal.config.rubric import Criterion
from requal.content import Content
from requal.labels.packet import Entry
from support.labelling_page import serving, written
from support.packets import CODEBOOK, ENTRIES, packet, read_answers, token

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


with tempfile.TemporaryDirectory() as temporary, start_firefox(Path(sys.argv[1]).resolve(), temporary) as running:
    check_offline(running, Path(temporary))
    check_served(running)
    print(f"Firefox {running.capabilities['browserVersion']}: the page works from a file and served.")
