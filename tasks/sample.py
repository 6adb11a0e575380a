from requal.pipeline import sample as pipeline
from requal.tasks.step import step

sample = step(pipeline.sample)
