"""A ladder's board and heats, in words."""

from collections.abc import Sequence
from textwrap import TextWrapper

from diamondmine.commandline.tables import table
from diamondmine.protocol.ladder import Board, KeptBot, RatedHeat, Standing
from diamondmine.protocol.text import counted, printable, seconds


def board_text(board: Board) -> str:
    rows = [
        (
            str(one["rank"]),
            one["name"],
            str(one["at_least"]),
            str(one["rating"]),
            f"±{one['uncertainty']}",
            f"{one['heats']:,}",
            "house" if one["house"] else "provisional" * one["provisional"],
        )
        for one in board["standings"]
    ]
    lines = table([("", "Entrant", "At least", "Rating", "", "Heats", ""), *rows], {1, 6}, "  ")
    return "\n".join([*lines, printable(board["notice"] or "")]).rstrip()


def heat_text(heat: RatedHeat, own: int, link: str, advice: Sequence[str]) -> str:
    rows = [
        (
            str(place["place"]),
            (place["name"] or "(removed)") + " (house)" * place["house"],
            "forfeit" if place["forfeit"] else counted(place["carried_out"], "diamond"),
            "" if place["forfeit"] else f"{place['out']} out",
            "" if place["forfeit"] or not place["out"] else _time(place["time_ms"]),
            f"{place['rating']} ({place['change']:+})",
            "<- you" * (place["entrant"] == own),
        )
        for place in heat["places"]
    ]
    replay = [f"  Replay: {link}"] * heat["recorded"]
    if any(place["drawing_cut"] for place in heat["places"] if place["entrant"] == own):
        replay.append("  Your bot drew or said too much, so the replay has only the first part.")
    fill_in = TextWrapper(80, initial_indent="  Advice: ", subsequent_indent="  ").fill
    title = printable(f"Heat {heat['heat']}, {heat['maze']}")
    return "\n".join(
        [
            title,
            *table(rows, {1, 6}, "  "),
            *(fill_in(printable(words)) for words in advice[:1]),
            *replay,
            "",
        ]
    )


def _time(ms: int | None) -> str:
    return seconds(ms) if ms else ""


def standing_text(standing: Standing, field: int) -> str:
    mark = ", provisional" * standing["provisional"]
    return printable(
        f"{standing['name']} is ranked {standing['rank']} of {field}, at {standing['rating']} "
        f"±{standing['uncertainty']} after {counted(standing['heats'], 'heat')}{mark}."
    )


def kept_text(kept: KeptBot | None) -> str:
    if kept is None:
        return "You have no bot on the ladder. mine-arena hand-in --ladder leaves one."
    which = f"Version {kept['version']} of your bot"
    heats = counted(kept["heats"], "heat")
    if kept["state"] == "resting":
        lines = [f"{which} rests, after {heats}. A new version wakes it. It failed like this:"]
    else:
        lines = [f"{which} is on the ladder, and plays with nobody there. It has had {heats}."]
    return "\n".join([*lines, *map(printable, (kept["why"] or "").splitlines())])
