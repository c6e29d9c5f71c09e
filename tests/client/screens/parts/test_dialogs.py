import os
from functools import partial
from pathlib import Path

from diamondmine.client.screens.parts.dialogs import (
    Menu,
    Page,
    Prompt,
    Question,
    names_and_files,
    token_prompt,
    whole_number,
)
from diamondmine.client.screens.parts.screen import Button
from diamondmine.mazes import CaveSystem, Maze, load_caves, load_maze, write_caves, write_maze
from diamondmine.mazes.loading import may_hold
from tests.client.screens.views import SIZES, press, text_of


def test_a_mistake_keeps_the_field_open_and_typing_replaces_it():
    taken = []
    prompt = Prompt("Miners", "", lambda text: taken.append(whole_number(text, 1, 9)), "8")
    press(prompt, *"q0", "enter")
    assert not prompt.left and "from 1 to 9" in text_of(prompt)
    press(prompt, *"34", "backspace", "enter")
    assert prompt.left and taken == [3]


def test_tab_completes_a_path_and_a_folder_is_entered(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "class").mkdir()
    for name in ("week-1.xml", "week-2.xml", ".hidden"):
        (tmp_path / "class" / name).touch()
    taken = []
    offer = partial(names_and_files, ["warren"], Path.is_file)
    prompt = Prompt("Load", "", taken.append, offer=offer)
    press(prompt, "down", "down", "enter")
    assert not prompt.left and "hidden" not in text_of(prompt)
    press(prompt, "tab", "2", "tab", "enter")
    assert taken == [os.path.join("class", "week-2.xml")]


def test_only_files_of_the_wanted_kind_are_offered(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("class").mkdir()
    Path("ours.txt").write_text(write_caves(load_caves()))
    Path("week.xml").write_text(write_maze(load_maze()))
    for name in ("notes.txt", "bot.py", "Makefile"):
        Path(name).write_text("Nothing to play in.")
    for kind, file in (CaveSystem, "ours.txt"), (Maze, "week.xml"):
        assert names_and_files([], partial(may_hold, kind), "") == ["class" + os.sep, file]


def test_a_token_is_hidden_and_may_be_pasted_as_the_whole_link():
    taken = []
    prompt = token_prompt("main", taken.append)
    press(prompt, *"http://host:9000/#token=s3cret")
    assert "s3cret" not in text_of(prompt)
    press(prompt, "enter")
    assert taken == ["s3cret"]


def test_enter_does_not_agree_to_a_question():
    done = []
    question = Question("Close", "Really?", lambda: done.append(True))
    press(question, "enter", " ")
    assert not done
    press(question, "Y")
    assert done and question.left


def test_a_menu_says_why_an_item_is_off():
    done = []
    menu = Menu(
        "More", [Button("a", "Go", lambda: done.append("a")), Button("k", "Kick", id, "No.")]
    )
    press(menu, "k")
    assert "No." in text_of(menu) and not menu.left
    press(menu, "up", "enter")
    assert done == ["a"]


def test_a_page_scrolls_to_its_last_line_at_any_size():
    page = Page("Help", [f"k\tline {n}" for n in range(100)])
    for size in SIZES[2:]:
        press(page, "end")
        assert "line 99" in text_of(page, *size)
        press(page, "home")
        assert "line 0" in text_of(page, *size)
