from requal.pipeline import top_up as pipeline
from requal.tasks.step import step

top_up = step(pipeline.top_up)
