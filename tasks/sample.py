from requal.labels.rounds import first_round, label_packets
from requal.pipeline import Run
from requal.tasks.step import step


@step
def sample(run: Run) -> None:
    with run.step("sample"):
        first_round(run.grading)
        run.packets = label_packets(run.space)
