from requal.pipeline import import_labels as pipeline
from requal.tasks.step import step

import_labels = step(pipeline.import_labels)
