"""Checks that the examples in the manual are the tool's real output.

An example is a diff block after `<!-- example: ARGUMENTS -->`. Its context and `-`
lines are a whole file, which -fix must turn into its context and `+` lines.
"""

import argparse
import difflib
import re
import shlex
import sys
import tempfile
from pathlib import Path

from execute.process import DEFAULT_TOOL, ROOT, Failure, run
from execute.rewrite import MAIN, write_program

EXAMPLE = re.compile(
    r"^(?P<head><!-- example:(?P<arguments>[^\n]*)-->\n+```diff\n)(?P<diff>.*?)^```$",
    re.MULTILINE | re.DOTALL,
)


def side(diff: str, without: str) -> list[str]:
    return [line[1:] for line in diff.splitlines() if not line.startswith(without)]


def whole_diff(before: list[str], after: list[str]) -> str:
    lines = list(difflib.unified_diff(before, after, n=len(before), lineterm=""))
    body = lines[3:] or [f" {line}" for line in before]
    return "".join(f"{line.rstrip()}\n" for line in body)


def fixed(tool: Path, lines: list[str], arguments: str) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        source = "".join(f"{line}\n" for line in lines).encode()
        folder = write_program(Path(scratch, "example"), source)
        run([tool, "-fix", *shlex.split(arguments), MAIN], folder, "the tool failed")
        return (folder / MAIN).read_text(encoding="utf-8").splitlines()


def check_page(tool: Path, page: Path, update: bool) -> list[bool]:
    """Tells for each example whether it is right, by now or already."""
    text = page.read_text(encoding="utf-8")
    right = []

    def regenerate(example: re.Match[str]) -> str:
        before, shown = side(example["diff"], "+"), side(example["diff"], "-")
        actual = fixed(tool, before, example["arguments"])
        right.append(update or actual == shown)
        if actual == shown:
            return example[0]
        line = text.count("\n", 0, example.start()) + 1
        print(f"{page}:{line}: the tool's output differs:\n{whole_diff(shown, actual)}")
        return f"{example['head']}{whole_diff(before, actual)}```"

    updated = EXAMPLE.sub(regenerate, text)
    if len(right) != len(re.findall(r"^<!-- example:", text, re.MULTILINE)):
        raise Failure(f"{page}: an example has no diff block")
    if update and updated != text:
        page.write_text(updated, encoding="utf-8")
    return right


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/dev examples", description=__doc__)
    parser.add_argument("--update", action="store_true", help="rewrite stale examples")
    parser.add_argument("--tool", type=Path, default=DEFAULT_TOOL)
    parser.add_argument("pages", nargs="*", type=Path, help="default: all")
    options = parser.parse_args()
    pages = options.pages or [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/**/*.md"))]
    tool = options.tool.resolve()
    try:
        right = [ok for page in pages for ok in check_page(tool, page, options.update)]
    except Failure as failure:
        print(f"error: {failure}", file=sys.stderr)
        return 1
    print(f"{sum(right)} of {len(right)} examples are up to date")
    return 0 if right and all(right) else 1


if __name__ == "__main__":
    sys.exit(main())
