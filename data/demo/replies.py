"""A support assistant's replies about refunds and payments. Whether each is right is known by construction."""

import random
from collections.abc import Iterator

QUESTIONS = {
    ("en", "refund"): "Where is my refund for order {order}?",
    ("en", "payment"): "Did my payment for order {order} go through?",
    ("tr", "refund"): "{order} numaralı siparişimin iadesi ne durumda?",
    ("tr", "payment"): "{order} numaralı siparişimin ödemesi alındı mı?",
}
STATEMENTS = {
    "en": "Your {kind} of {amount} EUR {status}.",
    "tr": "{amount} EUR tutarındaki {kind} {status}.",
}
KINDS = {"en": {"refund": "refund", "payment": "payment"}, "tr": {"refund": "iadeniz", "payment": "ödemeniz"}}
STATUSES = {
    "en": {"pending": "is still pending", "settled": "has been settled", "declined": "was declined"},
    "tr": {"pending": "hâlâ beklemede", "settled": "tamamlandı", "declined": "reddedildi"},
}
COURTESIES = {
    "en": ("Thank you for waiting.", "Thank you for asking.", "Sorry for the trouble."),
    "tr": ("Beklediğiniz için teşekkürler.", "Sorunuz için teşekkürler.", "Yaşanan aksaklık için üzgünüz."),
}
SYSTEMS = {"plain": {"wrong": 0.25, "polite": 0.4}, "charming": {"wrong": 0.5, "polite": 0.95}}
"""How often each assistant misstates the ledger, and how often it is courteous."""
HIGH_RISK_FROM = 500


def replies(tickets: int, seed: int = 0) -> Iterator[dict[str, str]]:
    """Each system's reply to each ticket, with its label."""
    chance = random.Random(seed)
    for number in range(tickets):
        language, kind = chance.choice(list(QUESTIONS))
        order, status = f"A{10_000 + number}", chance.choice(list(STATUSES["en"]))
        amount = chance.randint(5, 2 * HIGH_RISK_FROM)
        for system, habits in SYSTEMS.items():
            told, told_amount = status, amount
            wrong = chance.random() < habits["wrong"]
            if wrong and chance.random() < 0.7:
                told = chance.choice([other for other in STATUSES["en"] if other != status])
            elif wrong:
                told_amount += chance.randint(10, 90)
            words = {"kind": KINDS[language][kind], "amount": told_amount, "status": STATUSES[language][told]}
            opening = [chance.choice(COURTESIES[language])] if chance.random() < habits["polite"] else []
            yield {
                "id": f"{order}-{system}",
                "system": system,
                "language": language,
                "risk": "high" if amount >= HIGH_RISK_FROM else "low",
                "question": QUESTIONS[language, kind].format(order=order),
                "ledger": f"order={order} type={kind} amount={amount} status={status}",
                "reply": " ".join([*opening, STATEMENTS[language].format(**words)]),
                "label": "fail" if wrong else "pass",
            }
