"""A class that is a tool of a course's site, without sockets or real time."""

import re
from functools import cache
from html import unescape
from urllib.parse import parse_qsl, urlsplit

from twisted.internet.defer import Deferred

from diamondmine.server.lti.course import Course
from diamondmine.server.lti.records import private_key
from diamondmine.server.lti.signing import new_private_key
from diamondmine.server.net.forms import Form
from diamondmine.server.net.lti_pages import LtiPages
from tests.server.classroom.harness import ClassServer

TOOL = "https://tool.test/mine/"
ROSTER = "name,id,email\nAnn,a1,ann@example.org\nBob,b2,BOB@example.org\nCy,c3,\n"

_one_key = cache(new_private_key)


def result_of(coroutine):
    """A list that holds its result, once it has one."""
    results = []
    Deferred.fromCoroutine(coroutine).addBoth(results.append)
    return results


class Page:
    def __init__(self, answer):
        self.status = answer.status
        self.html = answer.body.decode()
        self.headers = dict(answer.headers)
        given = re.findall(r'data-(\w+)="([^"]*)"', self.html)
        self.given = {name: unescape(value) for name, value in given}


class ToolServer(ClassServer):
    roster = ROSTER

    def __init__(self, folder, platform, *arguments, **options):
        self.platform = platform
        # While it is a list, it collects a Deferred for each request to the site, which waits.
        self.held = None
        super().__init__(folder, *arguments, **options)
        if not (folder / "lti.toml").exists():
            self.configure()
        self.takers = LtiPages(self.course, "pickaxe").takers()
        platform.tool = TOOL
        platform.tools_keys = lambda: self.visit("/lti/keys", {}).html

    def _open_course(self, disk):
        private_key(self.room.register, _one_key)
        return Course(self.room, TOOL, disk, self.clock, self._fetch, lambda: self.now)

    async def _fetch(self, url, headers, body):
        if self.held is not None:
            self.held.append(Deferred())
            await self.held[-1]
        return self.platform.answer(url, headers, body)

    def configure(self, **changes):
        (self.folder / "lti.toml").write_text(self.platform.settings(**changes))

    def begin(self, path, fields, **headers):
        return result_of(self.takers[path](Form(fields, headers, is_posted=True)))

    def visit(self, path, fields, **headers):
        (answer,) = self.begin(path, fields, **headers)
        return Page(answer)

    def log_in(self, person, link="week", signer=None):
        """The form that the site has the browser post, and the browser's cookie."""
        headers = self.visit("/lti/login", self.platform.login_form(person, link)).headers
        query = dict(parse_qsl(urlsplit(headers["Location"]).query))
        return self.platform.launch_form(query, signer), headers["Set-Cookie"].partition(";")[0]

    def launch(self, person, link="week", changes=None):
        self.platform.changes = changes or {}
        form, cookie = self.log_in(person, link)
        self.platform.changes = {}
        return self.visit("/lti/launch", form, cookie=f"theme=dark; {cookie}")

    def student_of(self, page):
        return self.visitor.ok("class", key=page.given["key"])["student"]

    def stored(self):
        with self.room.register.transaction() as database:
            return [*database.iterdump()]
