"""The commands that run experiments and give scores. Each returns what its --json prints."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from kdlab._executable import StrPath, call, flags


def _json_lines(printed: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in printed.split("\n") if line]


def _toml(value: object) -> str:
    """JSON spells strings, numbers, booleans and lists as TOML does."""
    return json.dumps(value, ensure_ascii=False, default=os.fspath)


def run(
    config: StrPath,
    *,
    seeds: Iterable[int] = (),
    overrides: Mapping[str, object] | None = None,
    results: StrPath = "results",
    develop_only: bool = False,
    fresh: bool = False,
    progress: bool = True,
) -> list[dict[str, Any]]:
    """Trains and scores a config file or a bundled experiment, and returns a record for each seed."""
    options = flags(
        config=os.fspath(config),
        seeds=list(seeds),
        set=[f"{key}={_toml(value)}" for key, value in (overrides or {}).items()],
        results=os.fspath(results),
        develop_only=develop_only,
        fresh=fresh,
        json=True,
    )
    return _json_lines(call(["run", *options], show_progress=progress))


def score(gold: StrPath, predicted: StrPath, *, symmetric: Iterable[str] = ()) -> dict[str, Any]:
    """The precision, recall, f1 and macro_f1 of each metric, for two corpora over the same texts."""
    options = flags(
        gold=os.fspath(gold), predicted=os.fspath(predicted), symmetric=list(symmetric), json=True
    )
    return _json_lines(call(["score", *options]))[0]


@dataclass(frozen=True)
class Results:
    folder: str

    def runs(self) -> list[dict[str, Any]]:
        """A record for each run, as run() returns them."""
        return _json_lines(call(["runs", "list", *flags(results=self.folder, json=True)]))

    def scores(self) -> list[dict[str, Any]]:
        """A flat row for each run, split and metric, but for develop where that was trained on."""
        return [
            {key: record[key] for key in ("run", "name", "group", "seed", "sweep", "trial")}
            | {"split": split, "metric": metric}
            | measures
            for record in self.runs()
            for split, metrics in record["scores"].items()
            if not (split == "develop" and record["trained_on_develop"])
            for metric, measures in metrics.items()
        ]


def results(folder: StrPath = "results") -> Results:
    return Results(os.path.abspath(folder))
