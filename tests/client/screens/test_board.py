from tests.server.ladder.seasons import ODD, ladder_with_a_past, play


def test_the_lobby_shows_a_live_board_a_page_at_a_time(client, tmp_path):
    with ladder_with_a_past(tmp_path / "ladder") as server:
        lobby = client("connect", server.address)
        lobby.expect("main", "Ladder, 4 heats", "crew", "house", "Ann", ODD[:24])
        play(server, "Bob", "Ann")
        lobby.expect("Ladder, 5 heats")
        lobby.resize(60, 14)
        lobby.expect("(1/3)", "crew")
        lobby.type("l")
        lobby.expect("(2/3)", "new")
