import multiprocessing
from contextlib import closing
from functools import partial
from itertools import batched
from operator import itemgetter

import pytest

from sakuin import Article, SakuinError
from sakuin.index.parallel import Workload
from sakuin.index.versions import in_order

BATCHES = list(batched(in_order(Article(str(number)) for number in range(60)), 2, strict=True))
PREPARE = partial(itemgetter, 0)


@pytest.mark.parametrize("processes", [1, 2, 3])
def test_every_batch_comes_back_once_with_its_own_result(processes):
    with closing(Workload(BATCHES, PREPARE, processes)) as workload:
        results = sorted(workload.results(PREPARE()), key=lambda pair: pair[0][0].arrival)
    assert results == [(batch, batch[0].article) for batch in BATCHES]


def test_a_killed_helper_is_reported_with_a_remedy():
    others = set(multiprocessing.active_children())
    with closing(Workload(BATCHES, PREPARE, 2)) as workload:
        (helper,) = set(multiprocessing.active_children()) - others
        helper.kill()
        with pytest.raises(SakuinError, match="--jobs"):
            list(workload.results(PREPARE()))
