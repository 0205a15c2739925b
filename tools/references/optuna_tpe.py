"""Records the best value that Optuna's default TPE finds in 100 trials, for tests/framework/sweep.

It needs `pip install optuna==5.1.0`.
"""

import json
import math
import statistics
from collections.abc import Callable
from pathlib import Path

import optuna

REFERENCE = Path(__file__).resolve().parents[2] / "tests/references/optuna_tpe.json"

WEIGHTS = [1.0, 1.2, 3.0, 3.2]
WIDTHS = [
    [10, 3, 17, 3.5, 1.7, 8],
    [0.05, 10, 17, 0.1, 8, 14],
    [3, 3.5, 1.7, 10, 17, 8],
    [17, 8, 0.05, 10, 0.1, 14],
]
CENTRES = [
    [0.1312, 0.1696, 0.5569, 0.0124, 0.8283, 0.5886],
    [0.2329, 0.4135, 0.8307, 0.3736, 0.1004, 0.9991],
    [0.2348, 0.1451, 0.3522, 0.2883, 0.3047, 0.6650],
    [0.4047, 0.8828, 0.8732, 0.5743, 0.1091, 0.0381],
]


def branin(trial: optuna.Trial) -> float:
    x, y = trial.suggest_float("x", -5, 10), trial.suggest_float("y", 0, 15)
    valley = y - 5.1 / (4 * math.pi**2) * x**2 + 5 / math.pi * x - 6
    return valley**2 + 10 * (1 - 1 / (8 * math.pi)) * math.cos(x) + 10


def hartmann6(trial: optuna.Trial) -> float:
    x = [trial.suggest_float(f"x{j}", 0, 1) for j in range(6)]
    depths = (sum(WIDTHS[i][j] * (x[j] - CENTRES[i][j]) ** 2 for j in range(6)) for i in range(4))
    return -sum(weight * math.exp(-depth) for weight, depth in zip(WEIGHTS, depths, strict=True))


def best_value(function: Callable[[optuna.Trial], float], seed: int) -> float:
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
    study.optimize(function, n_trials=100)
    return round(study.best_value, 4)


def main() -> None:
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    reference: dict[str, object] = {"optuna": optuna.__version__}
    for function in (branin, hartmann6):
        best = sorted(best_value(function, seed) for seed in range(50))
        reference[function.__name__] = {"median": round(statistics.median(best), 4), "best": best}
    REFERENCE.write_text(json.dumps(reference) + "\n")


if __name__ == "__main__":
    main()
