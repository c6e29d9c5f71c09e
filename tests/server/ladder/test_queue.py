"""A wait for a heat outlasts its connection."""


def queue(server, key, resume):
    client = server.connect()
    client.send("queue", key=key, resume=resume)
    return client


def test_a_wait_that_is_resumed_keeps_its_place(open_ladder):
    server = open_ladder(fill_seconds=10)
    key = server.ok("enrol", name="Ann")["key"]
    first = queue(server, key, "a")
    server.wait(8000)
    first.drop()
    again = queue(server, key, "a")
    server.wait(2100)
    assert again.take()["team"] == "Ann"


def test_a_call_that_was_lost_is_given_again_only_to_the_same_wait(open_ladder):
    server = open_ladder(fill_seconds=0)
    key = server.ok("enrol", name="Ann")["key"]
    first = queue(server, key, "a")
    server.wait(0)
    call = first.take()
    assert call["ok"] and queue(server, key, "a").take() == call
    assert queue(server, key, "b").take() is None


def test_a_call_whose_heat_went_on_without_it_is_not_given_again(open_ladder):
    server = open_ladder(fill_seconds=0, join_seconds=1)
    key = server.ok("enrol", name="Ann")["key"]
    first = queue(server, key, "a")
    server.wait(1500)
    again = queue(server, key, "a")
    server.wait(3000)
    assert again.take()["match"] != first.take()["match"]
