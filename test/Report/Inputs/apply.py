"""Applies the first fix in a file that a JSON or SARIF document on stdin has."""

import json
import sys
from pathlib import Path

path = Path(sys.argv[1])
document = json.load(sys.stdin)
data = path.read_bytes()


def offset(line, column):
    lines = data.splitlines(keepends=True)
    mark = 3 if data.startswith(b"\xef\xbb\xbf") else 0
    start = max(mark, sum(map(len, lines[: line - 1])))
    before = data[start:].decode(errors="surrogateescape")[: column - 1]
    return start + len(before.encode(errors="surrogateescape"))


def sarif_edit(replacement):
    region = replacement["deletedRegion"]
    return (
        offset(region["startLine"], region["startColumn"]),
        offset(region["endLine"], region["endColumn"]),
        replacement["insertedContent"]["text"],
    )


if "runs" in document:
    results = document["runs"][0]["results"]
    changes = [result["fixes"][0]["artifactChanges"][0] for result in results]
    change = next(c for c in changes if c["artifactLocation"]["uri"] == sys.argv[1])
    edits = [sarif_edit(replacement) for replacement in change["replacements"]]
else:
    found = document["findings"]
    fix = next(f["fix"] for f in found if path.samefile(f["location"]["file"]))
    edits = [(e["offset"], e["offset"] + e["length"], e["text"]) for e in fix["edits"]]

for start, end, text in reversed(edits):
    data = data[:start] + text.encode() + data[end:]
path.write_bytes(data)
