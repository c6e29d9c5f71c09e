"""How well `compare` uses the machine, and how soon it decides."""

import json
import resource
import socket
import subprocess
import sys
import time
from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.server import report
from diamondmine.arena.analysis import sparring
from diamondmine.arena.play.bots import Bot, BuiltIn, Command
from diamondmine.arena.play.headless import play, set_up_teams, team_of
from diamondmine.arena.play.hosted.hosting import Hosting, Patience
from diamondmine.arena.play.playing import run_mine
from diamondmine.client.bots.crew.mind import Crew
from diamondmine.protocol.actions import ACTION_NAMED
from diamondmine.server.games.terms import Terms
from diamondmine.server.ladder.settings import LadderSettings
from diamondmine.system.pool import cores

ARENA = Path(sys.executable).with_name("mine-arena")
STARTER = sys.executable, str(Path(__file__).parents[1] / "examples" / "miner.py")
COURSE = sparring.course_of(LadderSettings().terms)
HOW = Hosting(Patience(10, 10), trusted=True, scores_only=True)
BOTS = """
import sys
sys.path.append({root!r})
from benchmarks.heats import idler
from diamondmine.client.bots.crew.mind import Crew

class Same(Crew):
    pass

Idler = idler(0.2, "1")
"""


def compare(*words: object) -> dict[str, object]:
    told = subprocess.check_output([ARENA, "compare", "--json", *map(str, words)])
    return dict(json.loads(told))


def busy_cores(file: Path) -> None:
    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    used, start = cpu(), time.monotonic()
    compare("crew", f"{file}:Same", "--games", 100, "--seed", 1)
    busy = (cpu() - used) / (time.monotonic() - start)
    print(f"Cores kept busy: {busy:.2f} of {cores()}, at least {0.9 * cores():.1f} wanted")


def strategies(file: Path) -> None:
    """All the processor time of the command, against the same games in a bare loop."""
    count, seeds = 100, [1]
    while len(seeds) < count:
        seeds.append(sparring.next_seed(seeds[-1]))
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    compare(f"{file}:Same", f"{file}:Same", "--games", count, "--seed", 1, "--jobs", 1)
    ours, start = (
        sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before,
        time.process_time(),
    )
    for seed in seeds * 2:
        mine, rosters = set_up_teams(["bot", "crew"], COURSE.terms(seed))
        play(mine, [(Crew, players) for players in rosters])
    report("CPU for 200 games of two Strategies", ours, time.process_time() - start, "s", 1.15)


def bare_lockstep(terms: Terms) -> int:
    """The rules and a blocking socket for each miner, and nothing else. Returns the actions."""
    mine, (players, rivals) = set_up_teams(["bot", "crew"], terms)
    crew, rivals = team_of(mine, Crew, rivals)
    with socket.create_server(("127.0.0.1", 0)) as port:
        env = {"MINE_HOST": "127.0.0.1", "MINE_PORT": str(port.getsockname()[1]), "MINE_MATCH": "m"}
        bots, lines = [], {}
        for player in players:
            bots.append(subprocess.Popen(STARTER, env=env, stdout=subprocess.DEVNULL))
            lines[player] = line = port.accept()[0].makefile("rw")
            for reply in (
                {"ok": True},
                {"ok": True},
                mine.briefing(mine.miners[player], 1, "lockstep"),
            ):
                line.readline()
                print(json.dumps(reply), file=line, flush=True)
        while mine.reason is None:
            actions = {player: crew.ask(player)[0] for player in rivals}
            for player, line in lines.items():
                request = json.loads(line.readline())
                actions[player] = ACTION_NAMED[
                    request["op"], request.get("to") or request.get("item")
                ]
            for player, percept in mine.tick(actions).items():
                is_out = mine.miners[player].state == "out"
                if player in lines:
                    print(json.dumps(percept), file=lines[player], flush=True)
                    lines.pop(player) if is_out else None
                else:
                    crew.hear(player, actions[player], percept)
                    (rivals.remove(player), crew.part(player)) if is_out else None
        for bot in bots:
            bot.kill()
            bot.wait()
    return sum(mine.miners[player].actions for player in players)


def processes() -> None:
    """A game of one tick shows what the start costs."""
    teams = {"bot": Bot(Command(STARTER)), "crew": Bot(BuiltIn("crew"))}

    def hosted(terms: Terms) -> int:
        return sum(miner["actions"] for miner in run_mine(teams, terms, HOW).result["miners"][:3])

    whole, after_start = ([], []), ([], [])
    for seed, (side, way) in product(range(16), enumerate((hosted, bare_lockstep))):
        terms, start = COURSE.terms(seed), time.monotonic()
        actions, middle = way(terms), time.monotonic()
        first = way(replace(terms, minutes=0.001))
        took, starting = middle - start, time.monotonic() - middle
        whole[side].append(took / actions * 1e6)
        after_start[side].append((took - starting) / (actions - first) * 1e6)
    report("An action of the starter", *map(median, after_start), "µs", 1.2)
    report("The same, with the start of its three processes", *map(median, whole), "µs", 1.2)


def decisions(file: Path) -> None:
    runs = 20
    for measure in ("carried_out", "wins"):
        words = "crew", f"{file}:Idler", "--games", 100, "--measure", measure
        found = [compare(*words, "--seed", seed) for seed in range(runs)]
        games = sorted(one["games"] for one in found if one["verdict"] == "worse")
        print(
            f"By {measure}, a crew that idles a fifth is worse in {len(games)} of {runs}: {games}"
        )


def main() -> None:
    with TemporaryDirectory() as folder:
        (file := Path(folder, "bots.py")).write_text(
            BOTS.format(root=str(Path(__file__).parents[1]))
        )
        busy_cores(file)
        strategies(file)
        processes()
        decisions(file)


if __name__ == "__main__":
    main()
