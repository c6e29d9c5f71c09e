"""Patches, which keep a spectator's view current. Recordings hold the same ones.

A patch has absolute values only. Each key replaces the view's, except for three:

    cells    [[x, y, character], ...] changes `rows`
    miners   entries are merged into the miner with that `player`, or added at the end;
             an entry's `draw` is applied to that miner's `drawing`
    gone     the players to take out of `miners`
"""

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from diamondmine.protocol.annotation import Drawing
from diamondmine.protocol.replies import Message

View = TypeVar("View", bound=Mapping[str, Any])


def patched(view: View, patch: Mapping[str, Any]) -> View:
    """The view after a patch. The old one is untouched and shares what did not change."""
    new: Message = dict(view)
    for key, value in patch.items():
        if key == "cells":
            rows = new["rows"] = list(new["rows"])
            for x, y, cell in value:
                rows[y] = rows[y][:x] + cell + rows[y][x + 1 :]
        elif key == "miners":
            miners = {miner["player"]: miner for miner in new["miners"]}
            for change in value:
                miner = miners[change["player"]] = miners.get(change["player"], {}) | change
                if "draw" in miner:
                    drawing = Drawing(miner.get("drawing"))
                    drawing.apply(miner.pop("draw"))
                    miner["drawing"] = drawing.view()
            new["miners"] = list(miners.values())
        elif key == "gone":
            new["miners"] = [miner for miner in new["miners"] if miner["player"] not in value]
        else:
            new[key] = value
    return cast(View, new)


def followed(view: View, event: Mapping[str, Any]) -> View:
    """The view after an event. Only `view` and `patch` events change it."""
    if event["event"] == "view":
        return cast(View, event["view"])
    return patched(view, event["patch"]) if event["event"] == "patch" else view


def changes(old: Mapping[str, Any], new: Mapping[str, Any]) -> Message:
    """The entries of `new` that `old` lacks or has otherwise."""
    return {key: value for key, value in new.items() if key not in old or old[key] != value}
