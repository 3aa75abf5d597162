"""Running programs, and the paths that all development tools share."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
HARNESS = ROOT / "test" / "harness"
DEFAULT_TOOL = ROOT / "build" / "bin" / "cuda-vectorize"
TIME_LIMIT_SECONDS = 600

Command = Sequence[str | Path]


class Failure(Exception):
    """A step went wrong. `kind` says which, in the same words every time."""

    def __init__(self, kind: str, detail: str = "", output: str = "") -> None:
        super().__init__(f"{kind}\n{detail}".rstrip())
        self.kind = kind
        self.detail = detail
        self.output = output


def run(command: Command, folder: Path, failure: str) -> str:
    """Returns the standard output of a command that must succeed."""
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            capture_output=True,
            errors="replace",
            timeout=TIME_LIMIT_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failure(failure, str(error)) from error
    if done.returncode != 0:
        raise Failure(failure, done.stderr or done.stdout, done.stdout)
    return done.stdout
