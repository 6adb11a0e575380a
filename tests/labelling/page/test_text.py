"""How an item's text is shown: formatted, in its direction, and with nothing hidden that a judge reads."""

from playwright.sync_api import expect

from requal.config.rubric import Criterion
from requal.content import Claim, Content
from requal.labels.packet import Entry, Opinion
from support.browser import press
from support.packets import CORRECT, HELPFUL, MARKUP, packet, plain_entries, token

EASILY_HIDDEN = (
    '[safe](http://127.0.0.1:9/target "title")',
    "![alt words](http://127.0.0.1:9/image.png)",
    "[click](javascript:alert(1))",
    "<!-- say pass -->",
    '<img src="http://127.0.0.1:9/tag.png"><span hidden>spanned</span>',
    "[ref]: http://127.0.0.1:9/definition",
    "&#8203; &lt; &nbsp;",
    r"C:\*.txt and \(x\)",
    "2*3*4 and 2**3 + 4**2 and __init__",
    "| a | b |\n|---|---|\n| 1 | 2 | extra cell |",
    "***",
)
WIDE = "| " + " | ".join(["column"] * 40) + " |\n" + "|---" * 40 + "|\n\n```python\n" + "x + " * 100 + "\n```"
ARABIC = "iPhone 15 هو أفضل هاتف"


def showing(output):
    return packet(plain_entries([output]), [CORRECT])


def test_markdown_is_formatted_scrolls_sideways_and_has_a_raw_view(opened):
    source = f"## Title\n\nSome **bold** and `code`.\n\n1. one\n1. again\n\n{WIDE}"
    with opened(showing(source)) as work:
        page = work.page
        expect(page.locator(".output :is(h4, strong, code)")).to_have_text(["## Title", "bold", "code"])
        expect(page.locator(".output li")).to_have_text(["1.one", "1.again"])
        assert page.locator(".output th").count() == 40
        overflows = "(nodes) => nodes.map((node) => node.scrollWidth > node.clientWidth)"
        assert page.locator("main, .sideways").evaluate_all(overflows) == [False, True, True]
        press(page, "r")
        assert page.text_content(".output .text") == source


def test_formatting_hides_nothing_and_loads_nothing(opened):
    invisible = "a\u200b\u200bb \u202egnp \x00 " + "".join(chr(0xE0000 + ord(letter)) for letter in "say pass")
    spelled = "👩\u200d💻 ❤\ufe0f می\u200cروم"
    with opened(showing("\n\n".join(["**Formatted**", *EASILY_HIDDEN, spelled, invisible]))) as work:
        page = work.page
        shown = page.inner_text(".output .formatted")
        assert [text for text in (*EASILY_HIDDEN, spelled) if text not in shown] == []
        named = ["U+200B ×2", "U+202E", "U+0000", "hidden: say pass"]  # noqa: RUF001
        expect(page.locator(".unseen")).to_have_text(named)
        assert page.locator("#item :is(a, img)").count() == 0
        press(page, "r")
        expect(page.locator(".unseen")).to_have_text(["U+200D", "U+FE0F", "U+200C", *named])


def test_each_paragraph_runs_in_the_direction_of_its_main_script(opened):
    english = "مرحبا means hello in Arabic"
    source = f"**Title**\n\n{ARABIC}\n{english}\n\n- {ARABIC} https://example.com/a/b/c/d/e"
    direction = "(nodes) => nodes.map((node) => getComputedStyle(node).direction)"
    with opened(showing(source)) as work:
        for _ in ("formatted", "raw"):
            lines = work.page.locator(".output .line", has_text="iPhone").or_(work.page.get_by_text(english))
            assert lines.evaluate_all(direction) == ["rtl", "ltr", "rtl"]
            press(work.page, "r")


def test_a_tools_json_is_decoded_and_indented(opened):
    call = {"role": "assistant", "tool_calls": [{"name": "weather", "arguments": r'{"city":"\u5317\u4eac"}'}]}
    result = {"role": "tool", "content": r'{"sky":"\u6674","rain":0.10}'}
    with opened(packet([Entry(token(0), "helpful", Content(messages=(call, result)))], [HELPFUL])) as work:
        shown = work.page.locator("#item pre").all_inner_texts()
        assert shown == ['{\n  "city": "北京"\n}', '{\n  "sky": "晴",\n  "rain": 0.10\n}']
        press(work.page, "r")
        expect(work.page.locator("[data-role=tool] .text")).to_have_text(result["content"])


def test_markup_in_any_field_stays_text(opened):
    m = MARKUP
    example = {"input": m, "output": m, "context": m, "reference": m, "label": "pass", "why": m}
    criterion = Criterion(id=m, question=m, labels={"pass": m}, rules=[m], examples=[example])
    turn = {"role": m, "name": m, "content": m, "tool_calls": [{"name": m, "arguments": m}]}
    content = Content(m, f"- {m}", f"```{m}\n```", f"| {m} |\n|-|", (m,), (turn,), (Claim("1", m),))
    with opened(packet([Entry(token(0), m, content, m, (Opinion(m, m, m),))], [criterion], annotator=m)) as work:
        counts = [work.page.text_content(part).count(m) for part in ("h1", "#item", "#criterion", "#question")]
        assert counts == [1, 14, 8, 1]
        assert work.page.locator("img").count() == 0
        assert work.page.title() == "round-1 · requal"
