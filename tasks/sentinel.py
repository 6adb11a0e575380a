from requal.pipeline import sentinel as pipeline
from requal.tasks.step import step

check_sentinels = step(pipeline.check_sentinels)
prepare_sentinels = step(pipeline.prepare_sentinels)
