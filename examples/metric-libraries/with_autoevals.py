import os

from autoevals import Factuality
from openai import OpenAI

scorer = Factuality(model="some-model", client=OpenAI(base_url=os.environ["JUDGE_URL"]))


def grade(packet):
    return scorer.eval(input=packet.input, output=packet.output, expected=packet.context)
