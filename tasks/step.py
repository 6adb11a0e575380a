"""How every step is a task."""

from prefect import task
from prefect.cache_policies import NO_CACHE

# Prefect's cache goes by arguments and would miss a changed file, so the library checkpoints by content instead.
step = task(cache_policy=NO_CACHE, persist_result=False)
