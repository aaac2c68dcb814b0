import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from emendo.models.pieces import Encoded
from emendo.models.proposals import Window
from emendo.models.sharing import Sharing


class Gated:
    """Answers each window with its word, and holds its first batch until it is let go."""

    def __init__(self, mixes_lengths=True):
        self.mixes_lengths, self.batches, self.gate = mixes_lengths, [], threading.Event()

    def propose(self, windows):
        self.batches.append([window.words[0] for window in windows])
        assert self.gate.wait(60)
        if "bad" in self.batches[-1]:
            raise ValueError("bad")
        return self.batches[-1]


def batch(word, pieces=10):
    return [Window((word,), Encoded((0,) * pieces, (), ()))]


def together(network, first, *others):
    """Run `first`, and let the others come while its first batch is in hand."""
    sharing = Sharing(threads=1, size=100)
    with ThreadPoolExecutor(8) as pool:
        calls = [pool.submit(sharing.run, network, first)]
        for count, batches in enumerate(others, 1):
            while not network.batches or len(sharing._queues) < count:
                time.sleep(0.001)
            calls.append(pool.submit(sharing.run, network, batches))
        while len(sharing._queues) < len(calls):
            time.sleep(0.001)
        network.gate.set()
    return calls


@pytest.mark.parametrize(("mixes_lengths", "runs"), [(True, 2), (False, 4)])
def test_callers_that_wait_share_a_batch(mixes_lengths, runs):
    network = Gated(mixes_lengths)
    calls = together(network, *([batch(word)] for word in "abcd"))
    assert [call.result() for call in calls] == [[[word]] for word in "abcd"]
    assert len(network.batches) == runs


def test_a_short_text_does_not_wait_for_the_end_of_a_long_one():
    network = Gated()
    long, short = together(network, [batch(str(n), 100) for n in range(9)], [batch("short")])
    assert long.result() == [[str(n)] for n in range(9)]
    assert short.result() == [["short"]]
    assert "short" in network.batches[1]


def test_a_failed_batch_leaves_no_caller_waiting():
    network = Gated()
    first, *failed = together(network, [batch("a")], [batch("bad")], [batch("b")])
    assert first.result() == [["a"]]
    assert all(isinstance(call.exception(), ValueError) for call in failed)
