import os

from mlflow.genai.judges import make_judge

judge = make_judge(
    name="grounded",
    instructions="Does the context in {{ inputs }} support all that {{ outputs }} says?",
    feedback_value_type=bool,
    model="openai:/some-model",
    base_url=f"{os.environ['JUDGE_URL']}/chat/completions",
)


def grade(packet):
    return judge(inputs={"question": packet.input, "context": packet.context}, outputs=packet.output)
