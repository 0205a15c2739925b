"""A trained kdlab model as a benchmark worker, through the Python package."""

import sys
from pathlib import Path

import kdlab


def main() -> None:
    folder, file, precision = sys.argv[1:]
    texts = Path(file).read_text().splitlines()
    with kdlab.load(folder, device="cpu", precision=precision) as model:
        for _ in sys.stdin:
            model.annotate(texts)
            print("done", flush=True)


if __name__ == "__main__":
    main()
