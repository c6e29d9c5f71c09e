"""A connection's conversation: order, limits and back pressure."""

from base64 import b64encode

import pytest

from tests.server.harness import OWNER, Server


def test_hello_comes_first_and_ids_are_echoed_even_in_refusals(server):
    client = server.connect(hello=False)
    assert client.ask("list", id="a").items() >= {"id": "a", "error": "hello_first"}.items()
    assert {"hello", "walk", "toss"} <= set(client.ok("hello", protocol=1)["ops"])
    assert client.ask("dance", id=0).items() >= {"id": 0, "error": "unknown_op"}.items()
    assert "id" not in client.ask("list", id=True)
    client.connection.receive(b"{nonsense\n")
    assert client.take()["error"] == "bad_frame"
    assert client.error("move") == "not_seated"
    assert not client.hung_up


def test_an_action_that_others_have_sent_still_needs_hello(server):
    server.connect().ask("move")
    assert server.connect(hello=False).error("move") == "hello_first"


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"protocol": 2, "password": "chalk", "new_field": 1}, "bad_version"),
        ({"protocol": True, "password": "chalk"}, "bad_version"),
        ({"protocol": 1, "new_field": 1}, "bad_password"),
        ({"protocol": 1, "password": "chälk"}, "bad_password"),
    ],
)
def test_a_bad_hello_closes_ahead_of_any_other_check(fields, error):
    client = Server(password="chalk").connect(hello=False)
    assert client.error("hello", **fields) == error
    assert client.hung_up


def test_the_size_limit_is_judged_when_the_request_has_its_turn(server):
    padded = b'{"op":"list"' + b" " * 5000 + b"}\n"
    client = server.connect(hello=False)
    client.connection.receive(b'{"op":"hello","protocol":1}\n' + padded)
    assert [reply["ok"] for reply in client.replies] == [True, True]
    for small in (server.connect(hello=False), server.mine().join()):
        small.connection.receive(padded[:4500])
        assert (small.take()["error"], small.hung_up) == ("too_large", True)


def test_requests_queue_behind_a_hold_and_too_many_are_not_read(server):
    table = server.mine(step_delay_ms=0)
    client = table.join()
    client.send("ready", id=0)
    for number in range(1, 1000):
        client.send("look", id=number)
    assert (client.replies, client.listening) == ([], False)
    table.do("start")
    server.wait(0)
    assert [reply["id"] for reply in client.replies] == list(range(1000))
    assert client.listening


def test_a_burst_gives_way_to_others(server):
    greedy = server.connect()
    greedy.connection.receive(b'{"op":"list"}\n' * 100)
    assert 0 < len(greedy.replies) < 10
    server.wait(0)
    assert len(greedy.replies) == 100


def test_a_client_that_does_not_read_is_not_served_until_it_does(server):
    client = server.connect()
    client.connection.stall(True)
    assert client.ask("list") is None
    client.connection.stall(False)
    server.wait(0)
    assert client.take()["ok"]


def test_at_the_end_of_input_what_can_be_answered_is_answered(server):
    table = server.mine()
    client = table.join()
    client.connection.receive(b'{"op":"status"}\n' * 50 + b'{"op":"ready"}\n{"op":"status"}')
    client.connection.end_input()
    server.wait(0)
    assert (len(client.replies), client.hung_up, table.view["miners"]) == (50, True, [])


def test_the_end_of_input_waits_for_work_and_too_much_work_is_refused():
    jobs = []
    server = Server({"jobs": 1}, worker=lambda *job: jobs.append(job))
    client = server.connect()
    client.send("walk", steps=5000)
    assert server.connect().error("walk", steps=5000) == "limit"
    client.connection.end_input()
    assert not client.hung_up
    job, done = jobs.pop()
    done(job)
    server.wait(0)
    assert (client.take()["result"]["walkers"][1]["steps"], client.hung_up) == (5000, True)
    assert server.lobby.facilities.shares.total["jobs"] == 0


@pytest.mark.parametrize("address", ["10.0.0.1", "10.0.0.2"])
def test_the_jobs_of_clients_who_have_closed_wait_for_everyone_elses(address):
    jobs = []
    server = Server(worker=lambda *job: jobs.append(job))
    for _ in range(60):
        closed = server.connect(address="10.0.0.1")
        closed.send("walk", steps=1500)
        closed.connection.end_input()
    guest = server.connect(address=address)
    assert guest.ask("walk", steps=50_000) is None
    for _ in ("the one that had begun", "the guest's"):
        job, done = jobs.pop()
        done(job)
    assert guest.take()["ok"]


def test_the_oldest_half_sent_request_makes_room():
    server = Server({"half_sent_bytes": 25_000})
    clients = [server.connect() for _ in range(3)]
    for client in clients:
        client.connection.receive(b'{"op":"list"' + b" " * 10_000)
    assert [client.hung_up for client in clients] == [True, False, False]
    assert clients[0].take()["error"] == "limit"
    for client in clients[1:]:
        client.connection.receive(b"}\n")
        assert client.take()["ok"]
    assert not server.lobby.half_sent


def test_guessing_secrets_ends_the_connection():
    client = Server({"wrong_secrets": 3}).connect()
    for guess in range(4):
        assert not client.hung_up
        assert client.error("shutdown", token=str(guess)) == "forbidden"
    assert client.hung_up


def test_a_shutdown_ends_every_hold_and_tells_spectators(server):
    table = server.mine()
    miner, spectator, idler = table.join(), table.watch(), server.connect()
    miner.send("ready")
    server.lobby.on_shutdown = server.lobby.shut_down
    assert table.owner.error("shutdown", token=table.token) == "forbidden"
    table.owner.ok("shutdown", token=OWNER)
    assert "shut down" in miner.take()["message"]
    assert spectator.events[-1]["event"] == "closed"
    assert (idler.replies, idler.hung_up) == ([], True)
    assert server.clock.getDelayedCalls() == []


def test_a_files_bytes_are_read_as_the_file_is_with_its_warnings(server):
    xml = '<maze name="Café" width="3" height="1">'
    xml += '<tools hammers="1" chisels="1"/><row>S.E</row></maze>'
    client = server.connect()
    for encoding in ("utf-16", "cp1252"):
        made = client.ok("create", game="mine", maze_bytes=b64encode(xml.encode(encoding)).decode())
        assert "no diamonds" in made["warnings"][-1]
        assert client.ok("snapshot", match=made["match"])["view"]["settings"]["maze"] == "Café"


def test_pulses_come_during_a_hold_and_end_with_the_connection(server):
    table = server.mine()
    asker, other = table.join(), table.join()
    assert asker.error("pulse", ms=1) == "bad_request"
    asker.ok("pulse", ms=100)
    asker.ok("pulse", ms=500)
    assert asker.ask("ready") is other.ask("ready") is None
    server.wait(2000)
    assert asker.events == [{"event": "pulse"}] * 4 and not other.events
    timers = len(server.clock.getDelayedCalls())
    asker.drop()
    server.wait(0)
    assert len(server.clock.getDelayedCalls()) == timers - 1
