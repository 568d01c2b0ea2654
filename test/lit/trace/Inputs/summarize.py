"""Checks that a viewer can draw a trace, and prints its spans and arrows for FileCheck."""

import json
import sys
from collections import defaultdict
from decimal import Decimal
from typing import Any

Event = dict[str, Any]


def end(span: Event) -> Decimal:
    return Decimal(span["ts"] + span["dur"])


def check_nesting(spans: list[Event]) -> None:
    enclosing: list[Event] = []
    for span in sorted(spans, key=lambda each: (each["ts"], -each["dur"])):
        while enclosing and end(enclosing[-1]) <= span["ts"]:
            enclosing.pop()
        assert span["dur"] > 0 and (not enclosing or end(span) <= end(enclosing[-1])), span
        enclosing.append(span)


def main() -> None:
    with open(sys.argv[1], encoding="utf-8") as file:
        events: list[Event] = json.load(file, parse_float=Decimal)["traceEvents"]
    tracks = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
    spans: dict[int, list[Event]] = defaultdict(list)
    starts: dict[int, Event] = {}
    for span in (event for event in events if event["ph"] == "X"):
        spans[span["tid"]].append(span)
        details = span.get("args", {}).get("details", "")
        print(f"{span['cat']} | {span['name']} | {details} | {tracks[span['tid']]}")
    for track in spans.values():
        check_nesting(track)

    def holder(point: Event) -> str:
        around = [each for each in spans[point["tid"]] if each["ts"] <= point["ts"] < end(each)]
        return min(around, key=lambda each: each["dur"])["name"]

    for event in events:
        if event["ph"] == "s":
            starts[event["id"]] = event
        elif event["ph"] == "f":
            start = starts.pop(event["id"])
            assert start["ts"] < event["ts"], event
            print(f"{event['name']}: {holder(start)} -> {holder(event)}")
    assert not starts


if __name__ == "__main__":
    main()
