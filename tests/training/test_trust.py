"""The trust model's recipe, on made-up examples."""

from random import Random

import numpy as np
import pytest

from plotlift.networks.runtime import Network
from readings import plot_of, record_of, series_at
from training.trust.damage import damaged
from training.trust.examples import Example
from training.trust.fingerprint import fingerprint


def test_the_fingerprint_follows_every_network_but_the_trust_model(tmp_path):
    def after_writing(name, content):
        (tmp_path / f"{name}.onnx").write_bytes(content)
        return fingerprint(tmp_path)

    first = after_writing("series", b"a")
    assert after_writing("trust-figure", b"b") == first != after_writing("series", b"c")


@pytest.mark.parametrize("seed", range(8))
def test_damage_changes_a_reading(seed):
    series = (series_at(*((100 * x, y) for x in range(1, 5)), name=str(y)) for y in (100, 200))
    reading = record_of(plot_of(*series)).reading
    assert set(damaged(reading, Random(seed)).plots[0].series) != set(reading.plots[0].series)


def test_the_exported_trees_learn_the_measure_that_tells_and_never_reward_a_finding(tmp_path):
    pytest.importorskip("skl2onnx")
    from training.trees import save_trees
    from training.trust.fit import fit

    rows = [{"telling": a, "idle": b} for a, b in np.random.default_rng(0).random((150, 2)).tolist()]
    examples = [
        Example(f"paper{number}-1", "vector", row, [row], row["telling"] < 0.6, [row["telling"] < 0.6])
        for number, row in enumerate(rows)
    ]
    series, _, settings = fit(examples)
    save_trees(series.trees, path := tmp_path / "trees.onnx")
    features = np.zeros((20, series.trees.n_features_in_), np.float32)
    features[:, list(settings.rarities).index("telling")] = np.linspace(0, 5, 20)
    chances = Network(path.read_bytes()).run(features)[1][:, 1]
    assert chances == pytest.approx(series.trees.predict_proba(features)[:, 1], abs=1e-4)
    assert (np.diff(chances) <= 1e-6).all() and chances[0] > chances[-1]
