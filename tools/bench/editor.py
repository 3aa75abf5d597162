"""What the checks add to clangd's rebuild of a 2,000-line file."""

import statistics
import subprocess
import time
from pathlib import Path

from bench.report import markdown
from execute.process import ROOT, Failure
from lsp import Editor

LINES = 2000
REBUILDS = 15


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


def overhead(tool: Path, scratch: Path) -> str:
    file = scratch / "long.cu"
    file.write_text(long_file())
    # Indexing the standard library would share the cores with the first rebuilds.
    (scratch / ".clangd").write_text("Index:\n  StandardLibrary: No\n")
    subprocess.run([tool, "-setup-editor", file], check=True, capture_output=True)
    server = tool.with_name("cuda-vectorize-clangd")
    plain, checked = Editor([server, "--clang-tidy=0"], file), Editor([server], file)
    if not checked.fixes():
        raise Failure("clangd offers no fix in the benchmark's file")
    times = [
        (rebuild_milliseconds(plain), rebuild_milliseconds(checked))
        for _ in range(REBUILDS)
    ]
    without, including = map(statistics.median, zip(*times, strict=True))
    plain.close()
    checked.close()
    figures = (len(checked.diagnostics), without, including, including - without)
    header = ["Findings", "Rebuild, ms", "With the checks, ms", "Added, ms"]
    return markdown(header, [[f"{figure:.0f}" for figure in figures]])
