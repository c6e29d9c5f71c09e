"""A class behind nginx as the tool of a course's site, from the first link to the gradebook."""

import re
import ssl
import threading
from contextlib import ExitStack
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from tests.arena.arena_support import need_a_sandbox
from tests.arena.collect.downloads import zipped
from tests.arena.marking.seam import digger, part, set_assignment
from tests.page.tab import Tab, open_page
from tests.server.lti.platform import running_platform
from tests.server.net.nginx import behind_nginx
from tests.support import eventually

SCORES = "/columns/week/scores"


@pytest.fixture(scope="module")
def platform():
    with running_platform() as platform:
        yield platform


@pytest.fixture(scope="module")
def tool(browser, platform, tmp_path_factory):
    need_a_sandbox()
    folder = tmp_path_factory.mktemp("tool")
    set_assignment(folder / "class" / "week", 'title = "Week 1"\n' + part())
    # The first is never released, and no link leads to the second.
    for name in ("open", "early"):
        set_assignment(folder / "class" / name, part())
    with behind_nginx(folder, "--class", folder / "class", "--password", "pickaxe") as server:
        trust = ssl.create_default_context(cafile=server.certificate)

        def keys():
            with urlopen(f"{server.url}lti/keys", context=trust) as response:
                return response.read()

        platform.tool, platform.tools_keys = server.url, keys
        server.file = folder / "class" / "lti.toml"
        server.file.write_text(platform.settings())
        yield server


@pytest.fixture
def follow(browser, platform, tool):
    """Follows one of the site's links, in a browser of its own."""
    with ExitStack() as stack:

        def follow(person, page="link", link="week"):
            tab = Tab(open_page(browser, ignore_https_errors=True), tool)
            stack.callback(tab.page.context.close)
            tab.page.goto(f"{platform.url}/{page}?person={person}&link={link}", wait_until="commit")
            return tab

        yield follow


def test_a_mark_arrives_after_the_site_has_failed_and_hung(follow, platform, tool):
    ann = follow("11")
    expect(ann.page.get_by_role("heading", name="Week 1")).to_be_visible()
    expect(ann.page.locator("#student")).to_have_text("Ann Lee")
    ann.choose_file("Hand in a zip", "bot.zip", zipped(digger(3)))
    ann.button("Hand it in").click()
    expect(ann.region("Versions")).to_contain_text("60 out of 100")

    has_hung, goes_on = threading.Event(), threading.Event()

    def hang():
        has_hung.set()
        platform.faults.clear()
        goes_on.wait(120)
        return 500, b""

    platform.faults[SCORES] = 302, b""
    teacher = follow("90")
    teacher.button("Release the marks").click()
    teacher.dialog.get_by_role("button", name="Release them").click()
    row = teacher.page.get_by_role("row", name="Ann Lee")
    expect(row).to_contain_text("not on the site: trying again")
    expect(teacher.page.get_by_role("alert").filter(has_text="answered 302")).to_be_visible()
    expect(teacher.page.locator("#owner")).to_be_hidden()
    platform.faults[SCORES] = hang
    try:
        assert has_hung.wait(60)
        eventually(lambda: platform.grade("11") == 0.6, 90)
    finally:
        goes_on.set()
    expect(row.get_by_text("on the site", exact=True)).to_be_visible()


def test_a_link_in_a_frame_opens_a_window_and_its_launch_works_once(follow, platform):
    framed = follow("12", "framed", "open").page
    with framed.context.expect_page() as opened:
        framed.frame_locator("iframe").get_by_role("link", name="Open Diamond Mine").click()
    window = opened.value
    expect(window.locator("#student")).to_have_text("Bob Ray")
    assert "key" not in window.url and window.context.cookies() == []
    window.get_by_role("button", name="From a terminal").click()
    expect(window.get_by_role("dialog")).to_contain_text(
        re.compile(r"--key \w{32} --password pick")
    )
    # The next at this computer does not go on as Bob.
    window.goto(f"{platform.url}/link?person=13", wait_until="commit")
    window.get_by_role("dialog", name="Sign Bob Ray out?").get_by_text("Cancel").click()
    expect(window.locator("main")).to_contain_text("Eve Öst is not signed in")
    window.goto(f"{platform.url}/again", wait_until="commit")
    expect(window.locator("main")).to_contain_text("used already")


def test_a_teacher_finds_the_courses_id_and_what_to_paste(follow, platform, tool):
    tool.file.write_text(platform.settings(context_id=""))
    try:
        expect(follow("90").page.locator("main")).to_contain_text('context_id = "course-2"')
    finally:
        tool.file.write_text(platform.settings())
    page = follow("90").page
    page.get_by_role("link", name="Course site").click()
    for path in ("login", "launch", "keys"):
        expect(page.get_by_role("table", name="Addresses")).to_contain_text(f"{tool.url}lti/{path}")
    links = page.get_by_role("table", name="Links")
    expect(links.get_by_role("row", name="assignment=week").locator(".chip")).to_have_text("found")
    expect(links.get_by_role("row", name="assignment=early")).to_contain_text("not found")
