"""Correct the texts of concurrent requests together, from bounded queues."""

import asyncio
from collections import deque
from dataclasses import dataclass

from starlette.exceptions import HTTPException

from emendo.correcting.corrector import Corrector, Options
from emendo.text.edit import Correction

# Longer texts have a lane of their own, so that a book does not hold up an editor's paragraph.
LONG_TEXT = 20_000
_BATCH_CHARACTERS = 40_000
_LONGEST_PAUSE = 0.05  # seconds


@dataclass(eq=False)
class _Job:
    text: str
    options: Options
    result: asyncio.Future[Correction]


class Batcher:
    """A batch is whatever came while the last one ran, so a lone request never waits."""

    def __init__(self, corrector: Corrector, capacity: int) -> None:
        self.languages = corrector.languages
        self._short, self._long = _Lane(corrector, capacity), _Lane(corrector, capacity)

    @property
    def in_hand(self) -> int:
        return self._short.in_hand + self._long.in_hand

    async def correct(self, text: str, options: Options) -> Correction:
        return await (self._long if len(text) > LONG_TEXT else self._short).correct(text, options)


class _Lane:
    def __init__(self, corrector: Corrector, capacity: int) -> None:
        self._corrector, self._capacity, self.in_hand = corrector, capacity, 0
        self._waiting: deque[_Job] = deque()
        self._worker: asyncio.Task[None] | None = None

    async def correct(self, text: str, options: Options) -> Correction:
        if len(self._waiting) >= self._capacity:
            raise HTTPException(503, f"the queue is full at {self._capacity}: try again shortly")
        job = _Job(text, options, asyncio.get_running_loop().create_future())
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
        """The oldest job, and as many others with its options as fit."""
        batch = [self._waiting.popleft()]
        room = _BATCH_CHARACTERS - len(batch[0].text)
        for job in list(self._waiting):
            if len(job.text) <= room and job.options == batch[0].options:
                self._waiting.remove(job)
                batch.append(job)
                room -= len(job.text)
        return batch

    async def _run(self, batch: list[_Job]) -> None:
        def correct() -> list[Correction]:
            texts = [job.text for job in batch]
            return list(self._corrector.correct_many(texts, **batch[0].options))

        try:
            corrections = await asyncio.to_thread(correct)
        except Exception as error:
            if len(batch) == 1:
                batch[0].result.set_exception(error)
            else:  # one text must not fail its neighbours
                for job in batch:
                    await self._run([job])
        else:
            for job, correction in zip(batch, corrections, strict=True):
                job.result.set_result(correction)
