"""What the checks add to clangd's rebuild of a 2,000-line file."""

import shutil
import time
from collections.abc import Sequence
from pathlib import Path

from bench.report import markdown
from execute.process import ROOT, run
from lsp import Editor

LINES = 2000
REBUILDS = 41


def long_file() -> str:
    """Copies of the manual's example, whose every kernel has a finding."""
    example = (ROOT / "docs" / "example" / "kernels.cu").read_text()
    lines = [line for line in example.splitlines() if not line.startswith("#")]
    body = "\n".join(lines)
    copies = (f"namespace n{k} {{\n{body}\n}}\n" for k in range(LINES // len(lines)))
    return f'#include "{ROOT}/docs/example/kernels.h"\n' + "".join(copies)


def rebuild_milliseconds(editor: Editor) -> float:
    start = time.perf_counter()
    editor.change(editor.text + "\n")
    return 1000 * (time.perf_counter() - start)


def measure(tool: Path, file: Path, *flags: str) -> list[str]:
    # Indexing the standard library would share the cores with the first rebuilds.
    file.with_name(".clangd").write_text("Index:\n  StandardLibrary: No\n")
    set_up = [str(tool), "-setup-editor", file.name, "--", *flags]
    run(set_up, file.parent, f"'{file.name}' cannot be set up")
    server = tool.with_name("cuda-vectorize-clangd")
    plain, checked = Editor([server, "--clang-tidy=0"], file), Editor([server], file)
    findings = len(checked.fixes())
    times = [
        (rebuild_milliseconds(plain), rebuild_milliseconds(checked))
        for _ in range(REBUILDS)
    ]
    without, including = map(min, zip(*times, strict=True))
    plain.close()
    checked.close()
    lines = file.read_bytes().count(b"\n")
    figures = (lines, findings, without, including, including - without)
    return [file.name, *(f"{figure:.0f}" for figure in figures)]


def overhead(tool: Path, scratch: Path, others: Sequence[Path]) -> str:
    dense = scratch / "dense.cu"
    dense.write_text(long_file())
    rows = [measure(tool, dense)]
    for other in others:
        copy = Path(shutil.copy(other, scratch))
        rows.append(measure(tool, copy, f"-I{other.resolve().parent}"))
    header = ["File", "Lines", "Fixes", "Rebuild, ms", "With the checks, ms"]
    return markdown([*header, "Added, ms"], rows)
