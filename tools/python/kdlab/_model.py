"""A model that stays loaded in a `kdlab annotate` process."""

import contextlib
import json
import os
import subprocess
import tempfile
import threading
import weakref
from collections.abc import Iterable, Sequence
from typing import IO, Any, cast

from kdlab._documents import Document, Entity, document_from, json_line
from kdlab._executable import Error, InputError, StrPath, failure, flags, start


class TextError(InputError):
    """Some texts were refused. The others have been annotated."""

    def __init__(self, documents: list[Document | None], failures: dict[int, str]) -> None:
        super().__init__("\n".join(failures.values()))
        self.documents = documents  # one per text; None for each that failed
        self.failures = failures  # the messages, by the text's index


class _Worker:
    def __init__(self, arguments: Sequence[str]) -> None:
        self.messages = tempfile.TemporaryFile()  # noqa: SIM115 (closed by end)
        self.process = start(arguments, subprocess.PIPE, subprocess.PIPE, self.messages)
        self.requests = cast(IO[bytes], self.process.stdin)
        self.answers = cast(IO[bytes], self.process.stdout)
        self.end = weakref.finalize(self, _end, self.process, [self.requests, self.answers, self.messages])

    def exchange(self, lines: Sequence[bytes]) -> list[dict[str, Any]]:
        with contextlib.suppress(BrokenPipeError):  # then it has ended, and its message says why
            self.requests.writelines([*lines, b"\n"])
            self.requests.flush()
        answers = [self.answers.readline() for _ in lines]
        if not all(answer.endswith(b"\n") for answer in answers):
            status = self.process.wait()
            self.messages.seek(0)
            raise failure(status, self.messages.read().decode(errors="replace"))
        return [json.loads(answer) for answer in answers]


def _end(process: subprocess.Popen[bytes], files: Sequence[IO[bytes]]) -> None:
    process.kill()
    process.wait()
    for file in files:
        with contextlib.suppress(BrokenPipeError):
            file.close()


class Model:
    """Made by load(). Close it, or use it in a `with` block, to free its memory."""

    def __init__(self, arguments: Sequence[str]) -> None:
        self._arguments = arguments
        self._worker: _Worker | None = None
        self._closed = False
        self._lock = threading.Lock()
        _models.add(self)
        self.annotate([""])  # waits until it is loaded

    def annotate(
        self, texts: Iterable[str], entities: Iterable[Sequence[Entity]] | None = None
    ) -> list[Document]:
        """A document for each text. With `entities`, a list for each text, it finds only their relations."""
        if isinstance(texts, str):
            raise TypeError("annotate() takes a list of texts; for one, write annotate([text])[0]")
        if entities is None:
            lines = [json_line(text, None) for text in texts]
        else:
            lines = [json_line(text, given) for text, given in zip(texts, entities, strict=True)]
        answers = self._exchange(lines)
        failures = {index: answer["error"] for index, answer in enumerate(answers) if "error" in answer}
        if failures:
            raise TextError(
                [None if "error" in answer else document_from(answer) for answer in answers], failures
            )
        return [document_from(answer) for answer in answers]

    def _exchange(self, lines: Sequence[bytes]) -> list[dict[str, Any]]:
        with self._lock:
            if self._closed:
                raise Error("the model has been closed")
            self._worker = self._worker or _Worker(self._arguments)
            try:
                return self._worker.exchange(lines)
            except BaseException:
                # After Ctrl-C its answers would be out of step, so the next call loads the model anew.
                self._end_worker()
                raise

    def _end_worker(self) -> None:
        if self._worker is not None:
            self._worker.end()
        self._worker = None

    def _disown_worker(self) -> None:
        """For a forked process, which would otherwise read answers meant for its parent. It loads its own."""
        if self._worker is not None:
            self._worker.end.detach()
            _disowned.append(self._worker)
        self._worker = None
        self._lock = threading.Lock()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._end_worker()

    def __enter__(self) -> "Model":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


_models: weakref.WeakSet[Model] = weakref.WeakSet()

_disowned: list[_Worker] = []  # kept, since collecting one would flush its parent's buffers


def _after_fork() -> None:
    for model in _models:
        model._disown_worker()


os.register_at_fork(after_in_child=_after_fork)


def load(
    model: StrPath,
    *,
    results: StrPath = "results",
    sentences: str | None = None,
    device: str | None = None,
    precision: str | None = None,
    threads: int | None = None,
    entity_threshold: float | None = None,
    relation_threshold: float | None = None,
) -> Model:
    """Loads an exported folder, or the run of that name or id. The options are those of `kdlab predict`."""
    exported = os.path.exists(os.path.join(model, "kdlab.json"))
    return Model(
        [
            "annotate",
            *flags(
                model=os.path.abspath(model) if exported else os.fspath(model),
                results=os.path.abspath(results),
                sentences=sentences,
                device=device,
                precision=precision,
                threads=threads,
                entity_threshold=entity_threshold,
                relation_threshold=relation_threshold,
            ),
        ]
    )
