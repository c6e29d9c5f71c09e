import pytest

from diamondmine.protocol.actions import Action
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.requests import REQUESTS, action_of, parse

GOOD = {"protocol": 1, "game": "mine", "match": "m", "player": 1, "to": "left", "item": "hammer"}
GOOD |= {"tunnel": 1, "text": "x", "name": "a", "key": "k", "part": "p", "games": []}
GOOD |= {"assignment": "a", "version": 1, "zip": b"z", "sheet": b"s"}
GOOD |= {"source": "s", "most_score": 1, "differences": [1]}
WRONG = [[[]], {1: 1}, b"bytes", float("nan"), float("inf")]


@pytest.mark.parametrize("action", Action)
def test_an_action_survives_the_wire(action):
    assert action_of(parse(action.request())) is action


@pytest.mark.parametrize("op", REQUESTS)
def test_every_wrong_field_of_every_request_is_named(op):
    names = REQUESTS[op].__struct_fields__
    good = {"op": op} | {key: value for key, value in GOOD.items() if key in names}
    if op == "replay":
        good["game"] = 0
    parse(good)
    for name in names:
        for value in WRONG:
            if name.endswith(("_bytes", "zip", "sheet")) and value == b"bytes":
                continue
            with pytest.raises(Refusal, match=f"field {name} ") as refusal:
                parse(good | {name: value})
            assert refusal.value.code == "bad_request"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "needs the field op"),
        ({"op": "mvoe"}, "no op 'mvoe'. Did you mean move?"),
        ({"op": "right"}, 'Did you mean {"op":"turn","to":"right"}?'),
        ({"op": "move", "to": "north"}, "moves straight ahead, so turn first"),
        ({"op": "turn"}, "turn needs the field to: it must be left or right."),
        ({"op": "turn", "to": "up"}, "The field to is wrong: it must be left or right."),
        ({"op": "create", "game": "mine", "minuts": 1}, "no field 'minuts'. Did you mean minutes?"),
        (
            {"op": "create", "game": "mine", "miners": True},
            "miners is wrong: it must be a whole number, not true or false",
        ),
        (
            {"op": "create", "game": "mine", "minutes": 0},
            "minutes is wrong: it must be more than 0",
        ),
        ({"op": "walk", "seed": 2**53}, "field seed"),
        ({"op": "walk", "walkers": ["a", "a"]}, "field walkers is wrong: the names must differ"),
        ({"op": "walk", "walkers": ["a\x1b"]}, "field walkers is wrong: it must have printable"),
        ({"op": "join", "match": "m", "name": "x" * 41}, "field name"),
        (
            {"op": "join", "match": "m", "team": "a\nb"},
            "field team is wrong: it must have printable",
        ),
        ({"op": "create", "game": "mine", "title": "\u202e"}, "field title"),
        ({"op": "move", "say": "\x9b2J"}, "field say"),
        ({"op": "move", "\x1b[2J": 1}, "no field '?[2J'"),
    ],
)
def test_a_refusal_names_the_cause(fields, message):
    with pytest.raises(Refusal) as refusal:
        parse(fields)
    assert message in refusal.value.message


def test_a_null_field_is_an_absent_one():
    assert parse({"op": "walk", "steps": None, "whatever": None}) == parse({"op": "walk"})
