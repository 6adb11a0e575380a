import asyncio
from contextlib import closing

from requal.errors import Interrupted
from requal.judges.calls.cache import Cache
from requal.judges.calls.call import Reply
from requal.judges.calls.commits import PER_TURN, Commits

DAY = "2026-01-01"
KEYS = [bytes([n]) for n in range(3 * PER_TURN + 1)]


def burst(commits):
    return [commits.add((1, 10, 0.5), (key, Reply(key.hex()))) for key in KEYS]


def test_a_burst_of_replies_is_kept_and_paid_for_though_its_callers_are_cancelled(tmp_path):
    async def cancelled(commits):
        for written in burst(commits):
            written.cancel()
        await commits.finish()

    with closing(Cache(tmp_path / "calls.sqlite")) as cache:
        asyncio.run(cancelled(Commits(cache, DAY)))

    with closing(Cache(tmp_path / "calls.sqlite")) as cache:
        assert [cache.get(key).text for key in KEYS] == [key.hex() for key in KEYS]
        assert cache.spent(DAY) == (len(KEYS), 10 * len(KEYS), 0.5 * len(KEYS))


def test_every_caller_hears_that_its_reply_could_not_be_written(tmp_path):
    async def outcomes(commits):
        return await asyncio.gather(*burst(commits), return_exceptions=True)

    with closing(Cache(tmp_path / "calls.sqlite")) as cache:
        cache._db.execute("pragma query_only = true")
        found = asyncio.run(outcomes(Commits(cache, DAY)))

    assert [type(outcome) for outcome in found] == [Interrupted] * len(KEYS)
