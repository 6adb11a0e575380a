import os

from deepeval.metrics import GEval
from deepeval.models import OpenAIModel
from deepeval.test_case import LLMTestCase, SingleTurnParams

model = OpenAIModel(model="some-model", base_url=os.environ["JUDGE_URL"])


def grade(packet):
    metric = GEval(  # A metric holds its last result, so each call makes its own.
        name="Grounded",
        evaluation_steps=[packet.criterion.question],
        evaluation_params=[SingleTurnParams.ACTUAL_OUTPUT, SingleTurnParams.CONTEXT],
        model=model,
        async_mode=False,
    )
    case = LLMTestCase(input=packet.input, actual_output=packet.output, context=[packet.context])
    metric.measure(case, _show_indicator=False)
    return metric
