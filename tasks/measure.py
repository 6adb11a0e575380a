from requal.pipeline import measure as pipeline
from requal.tasks.step import step

measure = step(pipeline.measure)
