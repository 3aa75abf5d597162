"""edit.py SCENARIO FILE [ARGUMENT]: drives cuda-vectorize-clangd as an editor."""

import sys
from pathlib import Path

from lsp import Editor, position_of


def show(editor, file):
    for diagnostic in editor.diagnostics:
        level = "error" if diagnostic["severity"] == 1 else "warning"
        print(f"{level}: [{diagnostic.get('code')}] {diagnostic['message']}")
    print("actions:", len(editor.fixes()))


def apply_each(editor, file):
    """Saves the result of each action alone, beside the file."""
    for index, action in enumerate(editor.fixes()):
        print("action:", action["title"])
        file.with_stem(f"only{index}").write_bytes(editor.edited_by(action).encode())


def apply_all(editor, file):
    for _ in editor.fixes():
        editor.change(editor.edited_by(editor.fixes()[0]))
    show(editor, file)
    file.write_bytes(editor.text.encode())


def half_type(editor, file):
    """Cuts each line short in turn. No fix may edit a function with an error."""
    lines = editor.text.split("\n")
    broken = 0
    for index, line in enumerate(lines):
        cut = line[: len(line) * 2 // 3]
        editor.change("\n".join([*lines[:index], cut, *lines[index + 1 :]]))
        if not line.startswith("#") and any(
            diagnostic["severity"] == 1 for diagnostic in editor.diagnostics
        ):
            broken += 1
            # A blank line stands between functions.
            parts = editor.text.split("\n\n")
            with_cut = parts[("\n".join(lines[:index]) + "\n").count("\n\n")]
            for action in editor.fixes():
                assert with_cut in editor.edited_by(action), cut
    print("broken versions:", broken)


def navigate(editor, file, name):
    position = position_of(editor.text, editor.text.index(name) + len(name) - 1)
    print("definition:", editor.ask("definition", position=position)[0]["uri"])
    for item in editor.ask("completion", position=position)["items"]:
        print("completion:", item["filterText"])


scenario, path, *arguments = sys.argv[1:]
# Otherwise completion races with the indexing of the headers.
session = Editor(["cuda-vectorize-clangd", "--sync"], Path(path))
globals()[scenario](session, Path(path), *arguments)
session.close()
