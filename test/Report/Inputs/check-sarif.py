"""Checks the SARIF log on standard input for what GitHub's code scanning requires,
and against the JSON schema that is named, if one is."""

import json
import re
import sys
from pathlib import Path

log = json.load(sys.stdin)
for name in sys.argv[1:]:
    import jsonschema

    jsonschema.validate(log, json.loads(Path(name).read_text()))


def text_of(message):
    text = message["text"]
    assert text and not re.search("[{}]", re.sub("{{|}}", "", text))
    return text


assert log["$schema"] and log["version"] == "2.1.0"
(run,) = log["runs"]
rules = run["tool"]["driver"]["rules"]
assert run["tool"]["driver"]["name"]
for rule in rules:
    for key in ("shortDescription", "fullDescription", "help"):
        assert len(text_of(rule[key])) <= 1024

for result in run["results"]:
    assert rules[result["ruleIndex"]]["id"] == result["ruleId"]
    text_of(result["message"])
    for place in result["locations"] + result["relatedLocations"]:
        assert place["physicalLocation"]["artifactLocation"]["uri"]
        region = place["physicalLocation"]["region"]
        assert min(region[a + b] for a in ("start", "end") for b in ("Line", "Column"))
    print(result["ruleId"], result["partialFingerprints"]["primaryLocationLineHash"])
for notification in run["invocations"][0]["toolExecutionNotifications"]:
    print(text_of(notification["message"]))
