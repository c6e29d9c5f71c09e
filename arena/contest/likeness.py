"""Finds entrants whose actions are those of a known bot, or of one another.

Alone, whole games are compared. Under fair play a team's game is its game alone until a rival
mines a diamond, so those openings are.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from io import BytesIO

from diamondmine.arena.contest.games import digest
from diamondmine.arena.hunting import PlayedHunt
from diamondmine.protocol.actions import Action
from diamondmine.protocol.recording import Reader

# So many games of a contest are compared.
SAMPLE = 6

_LETTERS = {str(action.request()): chr(ord("a") + action) for action in Action}
_OPENING_TICKS = 500
# Bots that do next to nothing are alike without being copies.
_LEAST_ACTIONS, _LEAST_KINDS = 12, 3
_MOST_NAMED = 3


def mine_actions(recording: bytes, team: str | None) -> str | None:
    """A team's opening, a letter for each action. With no team, a digest of the whole game."""
    reader = Reader(BytesIO(recording), "a recording")
    players = [m["player"] for m in reader.header["view"]["miners"] if team in (None, m["team"])]
    ticks = []
    for record in reader:
        steps = {step["player"]: step for step in record.get("steps", ())}
        own = (steps[player]["request"] if player in steps else None for player in players)
        if steps:
            ticks.append("".join(_letter(request) if request else "-" for request in own))
        rivals = (step for player, step in steps.items() if player not in players)
        if team and (len(ticks) == _OPENING_TICKS or any(s["reply"]["diamonds"] for s in rivals)):
            break
    else:
        ticks += ["-" * len(players)] * (_OPENING_TICKS - len(ticks) if team else 0)
    letters = "".join(ticks)
    if len(set(letters) - {"-"}) < _LEAST_KINDS or len(letters.replace("-", "")) < _LEAST_ACTIONS:
        return None
    return letters if team else digest(letters)


def hunt_actions(hunts: Sequence[PlayedHunt]) -> str | None:
    actions = [hunt.actions for hunt in hunts]
    kinds = {action for hunt in actions for action in hunt}
    return digest(actions) if len(kinds) >= _LEAST_KINDS else None


def likenesses(
    entrants: Mapping[str, Sequence[str | None]], known: Sequence[tuple[str, Sequence[str | None]]]
) -> dict[str, str]:
    """Whom each suspect plays like, in words. All have their actions in the same games."""
    rows = [*entrants.values(), *(games for _, games in known)]
    cuts = [min(map(len, filter(None, game)), default=0) for game in zip(*rows, strict=True)]

    def manner(games: Sequence[str | None]) -> tuple[str, ...]:
        return tuple((actions or "")[:cut] for actions, cut in zip(games, cuts, strict=True))

    originals = {manner(games): name for name, games in reversed(known)}
    alike = defaultdict[tuple[str, ...], list[str]](list)
    for name, games in entrants.items():
        if any(games):
            alike[manner(games)].append(name)
    found = {}
    for shared, names in alike.items():
        for name in names:
            others = [other for other in names[: _MOST_NAMED + 1] if other != name][:_MOST_NAMED]
            more = len(names) - 1 - len(others)
            if like := originals.get(shared) or ", ".join(others) + f" and {more} more" * bool(
                more
            ):
                found[name] = like
    return found


def _letter(request: Mapping[str, object]) -> str:
    return _LETTERS[str({k: v for k, v in request.items() if k not in ("say", "draw")})]
