from requal.labels.rounds import label_packets
from requal.pipeline.run import Run
from requal.pipeline.sample import first_round
from requal.tasks.step import step


@step
def sample(run: Run) -> None:
    with run.step("sample"):
        first_round(run.grading)
        run.packets = label_packets(run.space)
