"""Finding the executable, starting it, and turning its messages into exceptions."""

import functools
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from typing import IO

VERSION = "0.2.0"

StrPath = str | os.PathLike[str]


class Error(Exception):
    """kdlab failed. The text is its message."""


class InputError(Error, ValueError):
    """kdlab refused a file, a setting or a text."""


@functools.cache
def _require_version(path: str) -> None:
    found = subprocess.run(
        [path, "--version"], capture_output=True, text=True, errors="replace"
    ).stdout.strip()
    if found != f"kdlab {VERSION}":
        raise Error(f"this package needs kdlab {VERSION}, but {path} is {found or 'another program'}")


def executable() -> str:
    named = os.environ.get("KDLAB_BIN")
    path = shutil.which(named or "kdlab")
    if path is None:
        raise Error(
            f"KDLAB_BIN is {named}, which is no executable"
            if named
            else "there is no kdlab on PATH; add its folder, or set KDLAB_BIN to the executable"
        )
    _require_version(path)
    return os.path.abspath(path)


def flags(**values: object) -> list[str]:
    """Options for the values that are given: develop_only=True is --develop-only."""
    words = []
    for name, value in values.items():
        option = "--" + name.replace("_", "-")
        if value is True:
            words.append(option)
        elif isinstance(value, list | tuple):
            words += [f"{option}={item}" for item in value]
        elif value is not None and value is not False:
            words.append(f"{option}={value}")
    return words


def start(
    arguments: Sequence[str], stdin: int | IO[bytes], stdout: int | IO[bytes], stderr: int | IO[bytes]
) -> subprocess.Popen[bytes]:
    # In a session of its own it gets no Ctrl-C from the terminal, so stop() is the one signal that it sees.
    return subprocess.Popen(
        [executable(), *arguments], stdin=stdin, stdout=stdout, stderr=stderr, start_new_session=True
    )


def stop(process: subprocess.Popen[bytes]) -> None:
    """Lets a training save its checkpoint, unless a second Ctrl-C comes. Its workers end with it."""
    try:
        process.terminate()
        process.wait()
    finally:
        process.kill()
        process.wait()


def failure(status: int, printed: str) -> Error:
    """`printed` is its standard error, on which the message comes last."""
    _, marked, message = ("\n" + printed).rpartition("\nkdlab: ")
    text = message.strip() if marked else f"kdlab ended with status {status}\n{printed}".strip()
    return InputError(text) if status == 2 else Error(text)


def call(arguments: Sequence[str], given: bytes = b"", show_progress: bool = False) -> str:
    """Runs a command to its end, and returns its standard output."""
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stdout:
        stdin.write(given)
        stdin.seek(0)
        printed = []
        with start(arguments, stdin, stdout, subprocess.PIPE) as process:
            try:
                for line in process.stderr or ():
                    printed.append(line.decode(errors="replace"))
                    if show_progress:
                        sys.stderr.write(printed[-1])  # which a notebook shows, unlike a child's own
                process.wait()
            finally:
                stop(process)
        if process.returncode != 0:
            raise failure(process.returncode, "".join(printed))
        stdout.seek(0)
        return stdout.read().decode()
