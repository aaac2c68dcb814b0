"""Run batches on a fixed number of threads, and let callers that come together share them."""

import threading
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field

from emendo.models.proposals import Network, Proposals, Window


@dataclass(eq=False)
class _Job:
    network: Network
    windows: Sequence[Window]
    result: Future[list[Proposals]] = field(default_factory=Future)

    @property
    def pieces(self) -> int:
        return sum(len(window.encoded.pieces) for window in self.windows)

    def fits(self, network: Network, room: int) -> bool:
        return self.network == network and self.pieces <= room


class Sharing:
    """Whoever gets a turn takes along others' small batches, so these never wait for a long text.

    The callers do the work themselves. No thread outlives a call, and so a fork is safe.
    """

    def __init__(self, threads: int, size: int) -> None:
        self._threads, self._size = threads, size
        self._changed, self._running = threading.Condition(), 0
        self._queues: list[deque[_Job]] = []  # one for each caller

    def run(self, network: Network, batches: Sequence[Sequence[Window]]) -> list[list[Proposals]]:
        """Networks take turns on the threads. Only batches for equal ones are joined."""
        queue = deque(jobs := [_Job(network, batch) for batch in batches])
        with self._changed:
            self._queues.append(queue)
        with ThreadPoolExecutor(self._threads) as pool:
            try:
                for _ in range(min(self._threads, len(jobs)) - 1):
                    pool.submit(self._work, queue)
                self._work(queue)
            finally:
                with self._changed:  # after Ctrl-C, the rest is dropped
                    queue.clear()
                    self._queues = [other for other in self._queues if other is not queue]
                    self._changed.notify_all()
        return [job.result.result() for job in jobs]

    def _work(self, queue: deque[_Job]) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: not queue or self._running < self._threads)
                if not queue:
                    return
                network = queue[0].network
                jobs = [queue.popleft(), *self._passengers(network, queue)]
                self._running += 1
            try:
                found = iter(network.propose([one for job in jobs for one in job.windows]))
                for job in jobs:
                    job.result.set_result([next(found) for _ in job.windows])
            except BaseException as error:
                for job in jobs:
                    job.result.set_exception(error)
                raise
            finally:
                with self._changed:
                    self._running -= 1
                    self._changed.notify_all()

    def _passengers(self, network: Network, own: deque[_Job]) -> list[_Job]:
        taken, room = [], self._size * network.mixes_lengths
        for queue in self._queues:
            while queue is not own and queue and queue[0].fits(network, room):
                taken.append(queue.popleft())
                room -= taken[-1].pieces
        return taken
