"""Check the texts of concurrent requests together, from bounded queues."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from starlette.exceptions import HTTPException

from emendo.correcting.corrector import Corrector, Options
from emendo.detecting.detector import Detection
from emendo.text.edit import Correction

# Longer texts have a lane of their own, so that a book does not hold up an editor's paragraph.
LONG_TEXT = 20_000
_BATCH_CHARACTERS = 40_000
_LONGEST_PAUSE = 0.05  # seconds


class _Call(NamedTuple):
    """What is done to a text. Texts share a batch if their calls are equal."""

    many: Callable[..., Iterable[Any]]
    options: Mapping[str, object]


@dataclass(eq=False)
class _Job:
    text: str
    call: _Call
    result: asyncio.Future[Any]


class Batcher:
    """A batch is whatever came while the last one ran, so a lone request never waits."""

    def __init__(self, corrector: Corrector, capacity: int) -> None:
        self.languages = corrector.languages
        self._corrector, self._detector = corrector, corrector.detector()
        self._short, self._long = _Lane(capacity), _Lane(capacity)

    @property
    def in_hand(self) -> int:
        return self._short.in_hand + self._long.in_hand

    async def correct(self, text: str, options: Options) -> Correction:
        found: Correction = await self._lane(text).do(
            text, _Call(self._corrector.correct_many, options)
        )
        return found

    async def detect(self, text: str, options: Mapping[str, object]) -> Detection:
        found: Detection = await self._lane(text).do(
            text, _Call(self._detector.detect_many, options)
        )
        return found

    def _lane(self, text: str) -> "_Lane":
        return self._long if len(text) > LONG_TEXT else self._short


class _Lane:
    def __init__(self, capacity: int) -> None:
        self._capacity, self.in_hand = capacity, 0
        self._waiting: deque[_Job] = deque()
        self._worker: asyncio.Task[None] | None = None

    async def do(self, text: str, call: _Call) -> Any:
        if len(self._waiting) >= self._capacity:
            raise HTTPException(503, f"the queue is full at {self._capacity}: try again shortly")
        job = _Job(text, call, asyncio.get_running_loop().create_future())
        self._waiting.append(job)
        if not self._worker or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        self.in_hand += 1
        try:
            return await asyncio.shield(job.result)
        finally:
            self.in_hand -= 1

    async def _work(self) -> None:
        clock = asyncio.get_running_loop().time
        while self._waiting:
            batch, began = self._take(), clock()
            await self._run(batch)
            # Busy clients come straight back. Without a pause for them they settle into two
            # groups that take turns, and each batch is half the size.
            expected = len(batch) + len(self._waiting)
            deadline = clock() + min((clock() - began) / 5, _LONGEST_PAUSE)
            while expected > 2 and len(self._waiting) < expected and clock() < deadline:
                await asyncio.sleep(0.001)

    def _take(self) -> list[_Job]:
        """The oldest job, and as many others with its call as fit."""
        batch = [self._waiting.popleft()]
        room = _BATCH_CHARACTERS - len(batch[0].text)
        for job in list(self._waiting):
            if len(job.text) <= room and job.call == batch[0].call:
                self._waiting.remove(job)
                batch.append(job)
                room -= len(job.text)
        return batch

    async def _run(self, batch: list[_Job]) -> None:
        def run() -> list[Any]:
            many, options = batch[0].call
            return list(many([job.text for job in batch], **options))

        try:
            results = await asyncio.to_thread(run)
        except Exception as error:
            if len(batch) == 1:
                batch[0].result.set_exception(error)
            else:  # one text must not fail its neighbours
                for job in batch:
                    await self._run([job])
        else:
            for job, result in zip(batch, results, strict=True):
                job.result.set_result(result)
