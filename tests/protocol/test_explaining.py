import pytest

from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.explaining import for_people
from diamondmine.protocol.requests import parse


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"op": "create", "game": "mine", "step_delay_ms": -1}, "The step delay will not do: it"),
        ({"op": "create", "game": "mine", "team_size": -1}, "The team size will not do: it must"),
        ({"op": "enrol", "name": "x" * 99}, "The name will not do: it must have at most"),
        ({"op": "rename", "name": "Ann", "to": "", "token": "t"}, "That will not do: it must"),
    ],
)
def test_people_are_not_told_of_a_request_s_fields(fields, words):
    with pytest.raises(Refusal) as refused:
        parse(fields)
    assert for_people(refused.value.message).startswith(words)


def test_a_name_in_a_message_stays_as_it_is():
    assert for_people("The name 'a_ms' is taken.") == "The name 'a_ms' is taken."
