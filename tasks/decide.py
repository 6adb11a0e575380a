from requal.pipeline import decide as pipeline
from requal.tasks.step import step

decide = step(pipeline.decide)
