"""Finds entrants whose actions are those of a known bot, or of one another.

Alone, whole games are compared. Under fair play a team's game is its game alone until a rival
mines a diamond, so those openings are.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from io import BytesIO

from diamondmine.arena.marking.games import digest
from diamondmine.arena.play.hunting import PlayedHunt
from diamondmine.protocol.actions import Action
from diamondmine.protocol.recording import Reader

_LETTERS = {str(action.request()): chr(ord("a") + action) for action in Action}
_OPENING_TICKS = 500
# Bots that do next to nothing are alike without being copies.
_LEAST_ACTIONS, _LEAST_KINDS = 12, 3
_MOST_NAMED = 3
# So many actions of their openings must agree, over all the games.
_LEAST_SHARED = 60

# A bot's actions in each game.
_Manner = tuple[str, ...]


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
    entrants: Mapping[str, Sequence[str | None]],
    known: Sequence[tuple[str, Sequence[str | None]]],
    are_openings: bool,
) -> dict[str, str]:
    """Whom each suspect plays like, in words. All have their actions in the same games."""
    originals = {_manner(games): name for name, games in reversed(known)}
    players = defaultdict[_Manner, list[str]](list)
    for name, games in entrants.items():
        if any(games):
            players[_manner(games)].append(name)
    matches = {manner: [manner] for manner in players}
    if are_openings:
        manners = [*{**originals, **players}]
        matches = {one: [other for other in manners if _agree(one, other)] for one in manners}
        # An opening that fits two bots which differ is too short to tell anything.
        vague = {one for one, fits in matches.items() if _differ(fits)}
        matches = {
            one: [m for m in matches[one] if m == one or not {m, one} & vague] for one in players
        }
    found = {}
    for manner, own in players.items():
        like = next((originals[match] for match in matches[manner] if match in originals), None)
        names = [name for match in matches[manner] for name in players.get(match, ())]
        for name in own if like or len(names) > 1 else ():
            others = [other for other in names[: _MOST_NAMED + 1] if other != name][:_MOST_NAMED]
            more = len(names) - 1 - len(others)
            found[name] = like or ", ".join(others) + (f" and {more} more" if more else "")
    return found


def _manner(games: Sequence[str | None]) -> _Manner:
    return tuple(actions or "" for actions in games)


def _agree(one: _Manner, other: _Manner) -> bool:
    if _differ([one, other]):
        return False
    return sum(map(len, map(min, one, other))) >= _LEAST_SHARED


def _differ(manners: Sequence[_Manner]) -> bool:
    """Whether, in any game, one opening is not the start of the longest."""
    games = zip(*manners, strict=True)
    return any(not max(game, key=len).startswith(one) for game in games for one in game)


def _letter(request: Mapping[str, object]) -> str:
    return _LETTERS[str({k: v for k, v in request.items() if k not in ("say", "draw")})]
