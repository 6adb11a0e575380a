import os

from openai import AsyncOpenAI
from ragas.llms import llm_factory
from ragas.metrics.collections import Faithfulness

metric = Faithfulness(llm=llm_factory("some-model", client=AsyncOpenAI(base_url=os.environ["JUDGE_URL"])))


async def grade(packet):
    return await metric.ascore(user_input=packet.input, response=packet.output, retrieved_contexts=[packet.context])
