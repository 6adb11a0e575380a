from requal.pipeline import ingest as pipeline
from requal.tasks.step import step

ingest = step(pipeline.ingest)
