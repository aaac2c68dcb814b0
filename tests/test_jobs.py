import os
import time
from itertools import count, islice

import pytest

from emendo.errors import EmendoError, MissingExtraError
from emendo.jobs import Runner


def test_results_keep_their_order_and_chunks_are_read_lazily():
    numbers = count()
    results = Runner(3).map(abs, (-number for number in numbers))
    assert list(islice(results, 50)) == list(range(50))
    results.close()
    assert next(numbers) < 60


def slow_first(number):
    time.sleep(0.2 * (number == 0))
    return number, os.getpid()


def test_a_slow_chunk_is_waited_for_while_another_process_works():
    numbers, processes = zip(*Runner(2).map(slow_first, range(4)), strict=True)
    assert numbers == (0, 1, 2, 3)
    assert os.getpid() not in processes


def lacking(module):
    raise MissingExtraError("data", module)


@pytest.mark.parametrize(("work", "mention"), [(os._exit, "--jobs 1"), (lacking, "pip install")])
def test_a_worker_that_fails_says_why(work, mention):
    with pytest.raises(EmendoError, match=mention):
        list(Runner(2).map(work, [1, 2]))
