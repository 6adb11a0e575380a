from requal.pipeline import decide as pipeline
from requal.tasks.step import step

preview = step(pipeline.preview)
decide = step(pipeline.decide)
