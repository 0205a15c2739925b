"""Records SciPy's intervals and permutation test for two made-up systems, for tests/metrics/bootstrap.cpp."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import scipy
from scipy import stats

REFERENCE = Path(__file__).resolve().parents[2] / "tests/references/bootstrap.scipy.json"
RESAMPLES = 200_000
SENTENCES = 100


def simulate(random: np.random.Generator, gold: Any, skill: float) -> Any:
    """[sentence, (credit, predicted, gold)]"""
    found = random.binomial(gold, skill)
    partial = random.binomial(found, 0.1)
    return np.stack([found - partial / 2, found + random.poisson(2, gold.size), gold], axis=1)


def scores(tallies: Any) -> Any:
    """Precision, recall and F1 of [..., sentence, 3]."""
    credit, predicted, gold = np.moveaxis(tallies.sum(axis=-2), -1, 0)
    return np.stack([credit / predicted, credit / gold, 2 * credit / (predicted + gold)])


def main() -> None:
    random = np.random.default_rng(1)
    gold = 1 + random.poisson(8, SENTENCES)
    a, b = simulate(random, gold, 0.60), simulate(random, gold, 0.64)
    both = np.concatenate([a, b])
    indices = np.arange(SENTENCES)
    common = {"n_resamples": RESAMPLES, "batch": 2000, "vectorized": True, "rng": random}

    def gain(of_a: Any, of_b: Any, axis: int) -> Any:
        return scores(both[of_b.astype(int)])[2] - scores(both[of_a.astype(int)])[2]

    alone = stats.bootstrap((indices,), lambda i, axis: scores(a[i]), method="percentile", **common)
    pair = (indices, indices + SENTENCES)
    paired = stats.bootstrap(pair, gain, paired=True, method="percentile", **common)
    test = stats.permutation_test(pair, gain, permutation_type="samples", **common)
    fields = {
        "format": 1,
        "scipy": scipy.__version__,
        "a": a.tolist(),
        "b": b.tolist(),
        "intervals_of_a": np.transpose(alone.confidence_interval).tolist(),
        "difference": float(test.statistic),
        "interval": [float(end) for end in paired.confidence_interval],
        "p": float(test.pvalue),
    }
    lines = ",\n".join(f'"{key}": {json.dumps(value)}' for key, value in fields.items())
    REFERENCE.write_text(f"{{\n{lines}\n}}\n")


if __name__ == "__main__":
    main()
