"""One scripted game for each rule of Hunt the Wumpus."""

import pytest

from diamondmine.mazes import Cave, CaveSystem, bundled_caves, load_caves
from diamondmine.protocol.errors import Refusal
from diamondmine.server.games.wumpus import Hunt
from tests.support import outside_files

SEEDS = range(60)
UNKNOWN = {"number": None, "name": "unknown"}


def hunt(tunnels, wumpi, bats=8, pit=9, seed=0, **settings):
    """Caves 1 to 9. One whose tunnels are not given has a loop and no way out."""
    caves = tuple(Cave(n, f"Hall {n}", tunnels.get(n, (n,))) for n in range(1, 10))
    placement = {"wumpi": wumpi, "bats": bats, "pit": pit}
    return Hunt(CaveSystem(caves), seed, placement=placement, **settings)


def ending(percept):
    return percept["happened"], percept["outcome"]


def test_the_first_percept():
    assert hunt({1: (2, 3)}, [4]).percept() == {
        "cave": {"number": 1, "name": "Hall 1"},
        "tunnels": [UNKNOWN, UNKNOWN],
        "warnings": [],
        "happened": [],
        "messages": ["You are in Hall 1 (cave 1)."],
        "captured": 0,
        "tossed": 0,
        "outcome": None,
    }


def test_a_cave_is_named_once_visited():
    percept = hunt({1: (3, 2), 2: (3, 1)}, [4]).move(2)
    assert percept["cave"] == {"number": 2, "name": "Hall 2"}
    assert percept["tunnels"] == [UNKNOWN, {"number": 1, "name": "Hall 1"}]
    assert ending(percept) == (["moved"], None)


def test_warnings_come_once_each_in_a_fixed_order_and_last():
    percept = hunt({1: (8, 9, 9, 2, 3)}, [2, 3]).percept()
    assert percept["warnings"] == ["stench", "draft", "bats"]
    assert percept["messages"][1:] == [
        "You smell an awful stench coming from somewhere nearby.",
        "You feel a draft coming from one of the tunnels.",
        "You hear the flapping of wings close by.",
    ]


@pytest.mark.parametrize(("tunnel", "end"), [(1, "mauled"), (2, "pit")])
def test_walking_into_a_wumpus_or_the_pit_ends_the_game(tunnel, end):
    game = hunt({1: (2, 9)}, [2])
    assert ending(game.move(tunnel)) == (["moved", end], end)
    assert game.outcome == end
    for action in game.move, game.toss:
        with pytest.raises(Refusal) as refusal:
            action(99)
        assert refusal.value.code == "over"


def test_bats_drop_the_hunter_in_any_empty_cave_and_stay():
    drops = set()
    for seed in SEEDS:
        game = hunt(dict.fromkeys(range(1, 10), (8,)), [5, 6, 7], seed=seed)
        percept = game.move(1)
        drops.add(percept["cave"]["number"])
        assert ending(percept) == (["moved", "bats"], None)
        assert percept["tunnels"] == [{"number": 8, "name": "Hall 8"}]
        assert {cave["number"] for cave in game.visited()} == {1, 8, percept["cave"]["number"]}
        assert game.move(1)["happened"] == ["moved", "bats"]
    assert drops == {1, 2, 3, 4}


def test_spectators_see_nothing_of_the_bats_cave_that_the_hunter_did_not():
    game = hunt({1: (8,), 8: (9, 2)}, [2])
    game.move(1)
    assert game.visited()[1] == {"number": 8, "name": "Hall 8", "tunnels": [], "warnings": []}


def test_visited_caves_keep_the_warnings_last_met_there():
    game = hunt({1: (2, 3), 2: (1, 3)}, [3, 4])
    game.move(1)
    game.toss(2)
    assert [cave["warnings"] for cave in game.visited()] == [["stench"], []]
    game.move(1)
    assert [cave["warnings"] for cave in game.visited()] == [[], []]


def test_grenades_harm_neither_bats_nor_pit():
    game = hunt({1: (8, 9)}, [2])
    game.toss(1)
    percept = game.toss(2)
    assert ending(percept) == (["missed"], None)
    assert percept["warnings"] == ["draft", "bats"]


def test_every_wumpus_must_be_captured():
    game = hunt({1: (2,), 2: (3,)}, [2, 3])
    assert ending(game.toss(1)) == (["captured"], None)
    game.move(1)
    percept = game.toss(1)
    assert ending(percept) == (["captured"], "won")
    assert (percept["captured"], percept["tossed"]) == (2, 2)


def test_a_hit_can_end_in_a_mauling():
    percept = hunt({1: (2, 3), 3: (1,)}, [2, 3]).toss(1)
    assert ending(percept) == (["captured", "mauled"], "mauled")
    assert percept["captured"] == 1


def test_a_startled_wumpus_moves_to_an_empty_cave():
    game = hunt({1: (2, 3), 2: (4,)}, [2])
    assert game.toss(2)["warnings"] == []
    assert game.move(1)["warnings"] == ["stench"]
    assert game.toss(1)["outcome"] == "won"
    assert game.result()["placement"]["wumpi"] == [2]


@pytest.mark.parametrize("way", [8, 9, 4, 2], ids=["bats", "pit", "wumpus", "loop"])
def test_a_blocked_wumpus_stays(way):
    game = hunt({1: (2, 3), 2: (way,)}, [2, 4])
    assert game.toss(2)["warnings"] == ["stench"]
    assert game.toss(1)["happened"] == ["captured"]


def test_a_wumpus_moves_only_once_for_a_toss():
    game = hunt({1: (2, 3, 4), 2: (3,), 3: (1,)}, [2])
    assert ending(game.toss(3)) == (["missed"], None)
    assert game.toss(2)["outcome"] == "won"


def test_a_wumpus_behind_a_doubled_tunnel_moves_once():
    # One try mauls half the time, and two would three times in four.
    games = [hunt({1: (2, 2, 3), 2: (1, 9)}, [2], seed=seed).toss(3) for seed in range(400)]
    assert 160 < sum(percept["outcome"] == "mauled" for percept in games) < 240


def test_a_wumpus_takes_a_doubled_tunnel_twice_as_often():
    games = [hunt({1: (2, 3), 2: (1, 1, 9)}, [2], seed=seed).toss(2) for seed in range(450)]
    assert 260 < sum(percept["outcome"] == "mauled" for percept in games) < 340


def test_a_one_way_tunnel_towards_the_hunter_is_not_adjacent():
    game = hunt({1: (3,), 2: (1,)}, [2])
    assert game.percept()["warnings"] == []
    assert ending(game.toss(1)) == (["missed"], None)


def test_a_wumpus_cannot_come_back_up_a_one_way_tunnel():
    for seed in SEEDS:
        assert hunt({1: (2, 3), 2: (4, 5)}, [2], seed=seed).toss(2)["outcome"] is None


def test_a_wumpus_next_to_the_target_only_is_not_startled():
    assert hunt({1: (2,), 2: (3,), 3: (2,)}, [3]).toss(1)["warnings"] == []


def test_a_loop_leads_back_and_a_grenade_down_it_misses():
    game = hunt({1: (1, 2)}, [3])
    percept = game.move(1)
    assert percept["cave"] == percept["tunnels"][0] == {"number": 1, "name": "Hall 1"}
    assert ending(game.toss(1)) == (["missed"], None)


@pytest.mark.parametrize(
    ("wumpi", "misses", "tunnel", "expected"),
    [
        ([3], 2, 1, (["captured"], "won")),
        ([3], 2, 2, (["missed", "mauled"], "mauled")),
        ([5], 2, 2, (["missed"], "out_of_grenades")),
        ([3, 5], 5, 1, (["captured"], "out_of_grenades")),
        ([5, 6, 7], 8, 1, (["missed"], "out_of_grenades")),
    ],
)
def test_the_last_grenade(wumpi, misses, tunnel, expected):
    game = hunt({1: (2,), 2: (3, 4), 3: (2,)}, wumpi)
    for _ in range(misses):
        game.toss(1)
    game.move(1)
    assert ending(game.toss(tunnel)) == expected


def test_grenades_are_shown_only_if_asked():
    game = hunt({}, [2, 3], show_grenades=True)
    assert (game.percept()["grenades"], game.toss(1)["grenades"]) == (6, 5)
    assert "grenades" not in hunt({}, [2, 3]).toss(1)


@pytest.mark.parametrize("tunnel", [0, -1, 3])
def test_a_missing_tunnel_costs_nothing_and_alerts_nobody(tunnel):
    game = hunt({1: (2, 3), 2: (1,)}, [2], show_grenades=True)
    before = game.percept()
    for action in game.move, game.toss:
        with pytest.raises(Refusal, match="1 to 2") as refusal:
            action(tunnel)
        assert refusal.value.code == "no_tunnel"
    assert game.percept() == before


def test_only_the_end_reveals_where_everything_was():
    game = hunt({1: (2,)}, [2, 3], seed=5)
    game.toss(1)
    with pytest.raises(Refusal):
        game.result()
    game.give_up()
    assert game.result() == {
        "outcome": "gave_up",
        "captured": 1,
        "tossed": 1,
        "seed": 5,
        "placement": {"wumpi": [2, 3], "bats": 8, "pit": 9},
        "names": {"2": "Hall 2", "3": "Hall 3", "8": "Hall 8", "9": "Hall 9"},
    }


def test_giving_up_does_not_undo_a_win():
    game = hunt({1: (2,)}, [2])
    game.toss(1)
    game.give_up()
    assert game.outcome == "won"


def test_replies_share_nothing_with_the_game():
    game, untouched = (hunt({1: (2, 3)}, [2, 4]) for _ in range(2))
    for each in game, untouched:
        each.move(2)
        each.give_up()
    for reply in game.percept(), *game.visited(), game.result()["placement"]:
        for value in reply.values():
            if isinstance(value, list | dict):
                value.clear()
    for ask in Hunt.percept, Hunt.visited, Hunt.result:
        assert ask(game) == ask(untouched)


def test_games_that_differ_only_in_what_is_hidden_say_the_same():
    def transcript(wumpi, bats, pit, seed):
        game = hunt({1: (2, 3), 2: (1, 4, 5, 6, 7)}, wumpi, bats, pit, seed)
        said = [game.percept(), game.toss(2), game.move(1), game.visited()]
        with pytest.raises(Refusal) as refusal:
            game.move(6)
        return [*said, refusal.value.reply(), game.toss(1), game.move(1), game.visited()]

    assert transcript([4], 5, 6, seed=1) == transcript([5, 7, 9], 6, 4, seed=2)


def play_blindly(caves, seed):
    game = Hunt(caves, seed)
    said = [game.percept()]
    while game.outcome is None:
        act = game.toss if len(said) % 5 == 0 else game.move
        said.append(act(1 + len(said) % len(said[-1]["tunnels"])))
    return said, game.result()


@pytest.mark.parametrize(
    "source",
    [
        *bundled_caves(),
        *outside_files("samples/caves", "reed-caves.txt"),
        *outside_files("samples/caves", "reed2013-cavesdata.dat"),
        *outside_files("samples/caves", "mueller-caves1.txt"),
    ],
)
def test_real_caves_play_and_a_seed_gives_the_same_game(source):
    caves = load_caves(source)
    games = [play_blindly(caves, seed) for seed in SEEDS]
    assert games == [play_blindly(caves, seed) for seed in SEEDS]
    assert {said[0]["cave"]["number"] for said, _ in games} == {caves.caves[0].number}
    assert len({result["outcome"] for _, result in games}) >= 3
