"""Write a support assistant's traces, as Langfuse exports them. The tickets are made up, and the same on every run.

traces.jsonl     a week of traffic
old.jsonl        the assistant's answers to a fixed set of questions
new.jsonl        a new version's answers to the same questions
"""

import json
import random
from datetime import UTC, datetime, timedelta
from pathlib import Path

STATUSES = {"pending": "is still pending", "settled": "has been settled", "declined": "was declined"}
MONDAY = datetime(2026, 3, 2, tzinfo=UTC)


def trace(order: int, error_rate: float) -> list[dict[str, object]]:
    """The assistant looks an order up in the ledger, and replies. Sometimes it gets the status or the amount wrong."""
    chance = random.Random(order)
    amount, status = chance.randint(20, 900), chance.choice(list(STATUSES))
    question, entry = f"Where is my refund for order A{order}?", f"order=A{order} amount={amount} status={status}"
    if chance.random() < error_rate:
        if chance.random() < 0.4:
            status = chance.choice([other for other in STATUSES if other != status])
        else:
            amount += chance.randint(10, 90)
    reply = f"Your refund of {amount} EUR {STATUSES[status]}."
    shared = {"traceId": f"t{order}", "startTime": (MONDAY + timedelta(minutes=8 * (order % 10_000))).isoformat()}
    child = shared | {"parentObservationId": f"r{order}", "input": question}
    return [
        shared | {"id": f"r{order}", "type": "SPAN", "name": "assistant", "input": question, "output": reply},
        child | {"id": f"l{order}", "type": "RETRIEVER", "name": "ledger", "output": [entry]},
        child | {"id": f"g{order}", "type": "GENERATION", "name": "reply", "output": reply},
    ]


def export(name: str, orders: range, error_rate: float) -> None:
    Path(name).write_text("".join(json.dumps(span) + "\n" for order in orders for span in trace(order, error_rate)))
    print(f"Wrote {len(orders):,} traces to {name}.")


export("traces.jsonl", range(10_000, 11_000), error_rate=0.25)
export("old.jsonl", range(20_000, 20_300), error_rate=0.25)
export("new.jsonl", range(20_000, 20_300), error_rate=0.15)
