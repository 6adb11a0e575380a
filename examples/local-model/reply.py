import re


def first_word(reply: str) -> str:
    return re.split(r"\W", reply.strip())[0]
