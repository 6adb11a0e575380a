"""A small packet with every design in it."""

from requal.config.rubric import Criterion
from requal.content import Claim, Content
from requal.labels.forms.read import read_packet
from requal.labels.packet import Entry, LabelPacket, Opinion

CORRECT = Criterion(
    id="correct",
    question="Does the answer agree with the reference?",
    labels={"pass": "It states the same fact.", "fail": "It states another fact, or none."},
    rules=["Ignore wording and length.", "An answer that hedges between two facts fails."],
    examples=[
        {"input": "Capital of Peru?", "output": "Lima, on the coast.", "reference": "Lima", "label": "pass"},
        {"case": "boundary", "output": "Lima or Cusco.", "reference": "Lima", "label": "no", "why": "It hedges."},
    ],
)
HELPFUL = Criterion(
    id="helpful",
    question="How far does the assistant solve the customer's problem?",
    design="ordinal",
    labels={1: "Not at all.", 2: "In part.", 3: "Fully."},
    pass_at=3,
)
BETTER = Criterion(id="better", question="Which reply is better?", design="pairwise")
GROUNDED = Criterion(id="grounded", question="Does the context support the claim?", design="claims")
CODEBOOK = (CORRECT, HELPFUL, BETTER, GROUNDED)

CHAT = (
    {"role": "system", "content": "You help the customers of a bicycle shop."},
    {"role": "user", "content": "Where is order 0071? It was due on Monday."},
    {"role": "assistant", "content": None, "tool_calls": [{"name": "find_order", "arguments": {"id": "0071"}}]},
    {"role": "tool", "name": "find_order", "content": '{"status": "in transit", "due": "Thursday"}'},
)
MARKUP = '</script><img src=missing.png onerror="document.title=1"><b>bold</b> &amp; <!-- $question {{ 7*7 }}'
CLAIMS = (Claim("1", "Returns are free."), Claim("2", "You have 60 days."))


def token(number):
    return f"k{number:07d}abcd"


ENTRIES = (
    Entry(token(0), "correct", Content("Which river runs through Zürich?", "The Limmat.", references=("Limmat",))),
    Entry(token(1), "helpful", Content(output="It is on its way, and should arrive on Thursday.", messages=CHAT)),
    Entry(token(2), "better", Content("My chain keeps slipping.", "Check it for wear.", "Buy a new bicycle.")),
    Entry(
        token(3),
        "grounded",
        Content(
            output="Send it back at no cost within two months.", context="Free returns for 30 days.", claims=CLAIMS
        ),
        claim=CLAIMS[1].text,
    ),
)
OPINIONS = (Opinion("labeller-1", "pass", "Same river."), Opinion("labeller-2", "abstain"))


def packet(entries=ENTRIES, codebook=CODEBOOK, *, name="round-1", annotator="labeller-1", purpose="label"):
    return LabelPacket(name, annotator, purpose, tuple(codebook), tuple(entries))


def plain_entries(outputs):
    return [Entry(token(i), "correct", Content(f"Question {i}", output)) for i, output in enumerate(outputs)]


def read_answers(path, **options):
    returned = read_packet(path, **options)
    return returned and returned.answers
