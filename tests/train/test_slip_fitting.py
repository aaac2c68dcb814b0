import numpy as np
import pytest

from emendo.models.folder import find_model
from emendo.models.loading import load_network
from emendo.models.second_look import SLIP_WEIGHTS, slip_chances
from emendo.text.edit import Correction
from emendo.train.slip_fitting import find_cases, fit_weights


def test_the_fit_finds_the_weights_that_made_the_cases():
    rng, weights, cases = np.random.default_rng(0), np.array([2.0, -1.0, 0.5]), []
    for _ in range(3_000):
        features = rng.normal(size=(rng.integers(1, 6), 3)) * [1, 2, 8]
        chances = slip_chances(features, weights)
        meant = np.searchsorted(chances.cumsum(), rng.random())
        cases.append((features, meant if meant < len(chances) else None))
    assert fit_weights(cases) == pytest.approx(weights, rel=0.1)
    assert fit_weights(cases[:50]) == ()


def test_a_case_points_at_the_character_that_was_meant():
    runtime = load_network(find_model("zh"), 1)
    pairs = [
        Correction.between("我今天非常高心。", right) for right in ("我今天非常高兴。", "高兴。")
    ]
    ((features, meant),) = (case for case in find_cases(runtime, pairs) if case[1] is not None)
    assert features.shape[1] == len(SLIP_WEIGHTS)
    assert slip_chances(features, runtime.slip_weights).argmax() == meant
