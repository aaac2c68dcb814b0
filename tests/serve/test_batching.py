import asyncio

from emendo.serve.batching import Batcher


def test_requests_with_the_same_options_share_a_batch_and_fail_alone(corrector, monkeypatch):
    batches, correct_many = [], corrector.correct_many

    def recording(texts, **options):
        batches.append(texts)
        return correct_many(texts, **options)

    async def ask(*jobs):
        batcher = Batcher(corrector, 8)
        return await asyncio.gather(
            *(batcher.correct(*job) for job in jobs), return_exceptions=True
        )

    monkeypatch.setattr(corrector, "correct_many", recording)
    one, two = "We recieved it.", "She go to school every day."
    results = asyncio.run(ask((one, {}), (one, {"keep": ["recieved"]}), (two, {})))
    assert batches == [[one, two], [one]]
    assert [len(result.edits) for result in results] == [1, 0, 1]
    good, bad = asyncio.run(ask((one, {}), (b"not text", {})))
    assert good.corrected == "We received it."
    assert isinstance(bad, TypeError)
