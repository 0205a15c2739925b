"""The settings that each peer can run with, and the search for its fastest."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from contest import Program

TCMALLOC = Path(sys.prefix) / "lib/libtcmalloc_minimal.so"


@dataclass(frozen=True)
class Setting:
    name: str
    arguments: Sequence[object] = ()
    variables: dict[str, str] = field(default_factory=dict)


# Left alone, glibc hands each large tensor back to the system, and the next step pays for its pages again.
KEEP_MEMORY = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(1 << 40)}

ALLOCATORS = [
    Setting("glibc keeping its memory", variables=KEEP_MEMORY),
    Setting("huge pages", variables={"THP_MEM_ALLOC_ENABLE": "1"}),
    *([Setting("tcmalloc", variables={"LD_PRELOAD": str(TCMALLOC)})] if TCMALLOC.exists() else []),
]

# One setting is taken from each list.
TRANSFORMERS_CHOICES = [
    ALLOCATORS,
    [Setting("its default attention"), Setting("eager attention", ["--attention=eager"])],
    [Setting("not compiled"), Setting("torch.compile", ["--compile"], {"TORCHINDUCTOR_FREEZING": "1"})],
]
FLAIR_CHOICES = [
    ALLOCATORS,
    [Setting(f"batches of {size}", [f"--batch-size={size}"]) for size in (8, 2, 4, 16, 32)],
]
ONNX_GRAPHS = ("fused", "plain")
SETTING_NAMES = [
    *(setting.name for settings in (*TRANSFORMERS_CHOICES, FLAIR_CHOICES[1]) for setting in settings),
    *(f"{graph} graph" for graph in ONNX_GRAPHS),
]


def preferring(names: Sequence[str], choices: Sequence[Sequence[Setting]]) -> list[list[Setting]]:
    """The choices, with the settings of these names first."""
    return [sorted(settings, key=lambda setting: setting.name not in names) for settings in choices]


def script(name: str, file: str, *arguments: object) -> Program:
    """A Python file of this folder."""
    return Program(name, [sys.executable, Path(__file__).parent / file, *arguments])


def with_settings(program: Program, settings: Sequence[Setting]) -> Program:
    return Program(
        f"{program.name} ({', '.join(setting.name for setting in settings)})",
        [*program.command, *(argument for setting in settings for argument in setting.arguments)],
        {name: value for setting in settings for name, value in setting.variables.items()},
    )


def fastest(
    program: Program, choices: Sequence[Sequence[Setting]], time: Callable[[Program], float]
) -> Program:
    """Starts from each list's first setting, then tries the others one at a time and keeps what helps."""
    best = [settings[0] for settings in choices]
    if all(len(settings) == 1 for settings in choices):
        return with_settings(program, best)
    least = time(with_settings(program, best))
    for index, settings in enumerate(choices):
        for setting in settings[1:]:
            trial = [*best[:index], setting, *best[index + 1 :]]
            if (taken := time(with_settings(program, trial))) < least:
                best, least = trial, taken
    return with_settings(program, best)
