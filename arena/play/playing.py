"""Plays a bot in a mine or a series of hunts, and chooses whether the game needs sockets."""

import os
import sys
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, chdir, nullcontext, redirect_stdout
from functools import partial
from typing import TypeVar

from diamondmine.arena.play import headless
from diamondmine.arena.play.bots import Bot
from diamondmine.arena.play.hosted.faults import Fault
from diamondmine.arena.play.hosted.hosting import Hosting, PlayedHunts, PlayedMine
from diamondmine.arena.play.hunting import HuntLink, PlayedHunt, hunter_of
from diamondmine.client.hunter import Hunter, hunt_to_the_end
from diamondmine.client.strategy_files import guarded_strategy
from diamondmine.client.watchdog import Stuck
from diamondmine.commandline.command import warn, with_progress
from diamondmine.protocol import STRATEGIES
from diamondmine.protocol.errors import BadInput, MineError
from diamondmine.server.games.terms import Series, Terms
from diamondmine.server.games.transcript import pack
from diamondmine.system.pool import Pool, WorkerLost

_Played = TypeVar("_Played")


def run_mine(teams: Mapping[str, Bot], terms: Terms, how: Hosting) -> PlayedMine:
    """A team that fails is taken out alone. Raises MachineTrouble."""
    outsiders = [team for team, bot in teams.items() if not bot.is_built_in]
    # Without sockets, one team is played as our own, and the rest must be built in.
    if len(outsiders) <= 1 and not how.watch:
        strategies = (team for team, bot in teams.items() if bot.strategy in STRATEGIES)
        own = outsiders[0] if outsiders else next(strategies)
        job = partial(_mine_without_sockets, own, teams, terms, how)
        if played := _without_sockets(teams[own], how, job):
            return played
    from diamondmine.arena.play.hosted.game import host_game

    return host_game(teams, terms, how)


def run_hunts(team: str, bot: Bot, series: Series, how: Hosting) -> PlayedHunts:
    """Raises MachineTrouble."""
    if played := _without_sockets(bot, how, partial(_hunts_without_sockets, bot, series, how)):
        return played
    from diamondmine.arena.play.hosted.hunts import host_hunts

    return host_hunts(team, bot, series, how)


def _without_sockets(bot: Bot, how: Hosting, job: Callable[[], _Played]) -> _Played | None:
    """None if the bot needs a process and a server of its own."""
    if bot.is_built_in:
        return job()
    if not (how.trusted and bot.strategy) or (bot.directory and not how.scores_only):
        return None
    # The order of a set, and so the game, hangs on this. A worker and a hosted bot are given it.
    if "PYTHONHASHSEED" in os.environ:
        return job()
    if not how.debug:
        with Pool(1) as pool:
            try:
                return pool.submit(job).result()
            except WorkerLost:
                warn("The strategy took its process down. It plays again, to find out where.")
    return None


def _mine_without_sockets(
    team: str, teams: Mapping[str, Bot], terms: Terms, how: Hosting
) -> PlayedMine | None:
    """Only `team` may be somebody's own. None if that is a function, which needs a thread."""
    bot, (mine, rosters) = teams[team], headless.set_up_teams(teams, terms)
    players, name = dict(zip(teams, rosters, strict=True)), str(bot.strategy)
    recording = None if how.scores_only else partial(pack, *headless.start_recording(mine, name))
    own, mind = players.pop(team), None
    rivals = [
        headless.team_of(mine, headless.mind_of(teams[t]), them) for t, them in players.items()
    ]
    try:
        # Its prints must not mix with the result.
        with (
            _inside(bot),
            redirect_stdout(sys.stderr),
            guarded_strategy(name, how.patience.action) as mind,
        ):
            if not isinstance(mind, type):
                return None
            result = headless.play_on(mine, [headless.team_of(mine, mind, own), *rivals])
            return PlayedMine(result, recording, [], mine.rows())
    except MineError as error:
        fault = _fault_of(team, error)
    if mind is None:
        return PlayedMine(None, None, [fault])
    for miner in (mine.miners[player] for player in own):
        if miner.state == "in" and not mine.reason:
            mine.remove(miner, fault.reason)
    return PlayedMine(headless.play_on(mine, rivals), recording, [fault], mine.rows())


def _hunts_without_sockets(bot: Bot, series: Series, how: Hosting) -> PlayedHunts:
    hunts, link = list[PlayedHunt](), None
    # Only a user's own hunts have the terminal to themselves.
    is_shown = how.trusted and not how.scores_only
    try:
        with _inside(bot), hunter_of(str(bot.strategy), series.caves, how.patience.action) as hunt:
            for seed in with_progress(series.deals(), "Hunting", series.games if is_shown else 0):
                # The built-in hunter ends every hunt, so it needs no limit.
                link = HuntLink(series.caves, seed, series.show_grenades, practice=bot.is_built_in)
                hunts.append(
                    PlayedHunt(seed, hunt_to_the_end(hunt, Hunter(link)), (*link.actions,))
                )
    except MineError as error:
        hunts += [PlayedHunt(seed, "gave_up", (*link.actions,))] if link else []
        return PlayedHunts(hunts, [_fault_of("The hunter", error)])
    return PlayedHunts(hunts, [])


def _inside(bot: Bot) -> AbstractContextManager[None]:
    return chdir(bot.directory) if bot.directory else nullcontext()


def _fault_of(team: str, error: MineError) -> Fault:
    if isinstance(error, BadInput):
        raise error
    return Fault("hang" if isinstance(error, Stuck) else "crash", team, str(error), team=team)
