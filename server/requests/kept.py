"""A class's requests on a server that has a ladder too, where a student may leave a bot."""

import logging
from collections.abc import Callable
from typing import Any

from diamondmine.protocol import requests
from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.replies import Message
from diamondmine.protocol.requests import AboutKept, Request
from diamondmine.server.classroom.kept import KeptBots
from diamondmine.server.classroom.published import News
from diamondmine.server.classroom.register import Student
from diamondmine.server.ladder.ladder import Ladder
from diamondmine.server.ladder.stand_ins import Sender
from diamondmine.server.requests.classroom import ClassOps, Fields
from diamondmine.server.requests.connection import Connection
from diamondmine.server.requests.ops import Handler

log = logging.getLogger(__name__)


class ClassAndLadderOps(ClassOps):
    def __init__(self, ladder: Ladder, send: Sender, *of_the_class: Any) -> None:
        """`of_the_class` are the arguments of ClassOps."""
        super().__init__(*of_the_class)
        self._ladder = ladder
        self._bots = KeptBots(self._room)
        self._stand_ins = ladder.play_kept_bots(self._bots, self._disk, send)
        ladder.follow(self._room.roster)

    def handlers(self) -> dict[type[Request], Handler]:
        return super().handlers() | {requests.Keep: self._keep_bot, requests.Unkeep: self._unkeep}

    def hear(self, news: News) -> None:
        if news.kept:
            return self._stand_ins.hear(news.kept)
        if news.assignment is None:
            self._stand_ins.lose_the_marker()
        super().hear(news)

    def _tell_of_a_change(self) -> None:
        self._ladder.follow(self._room.roster)
        super()._tell_of_a_change()

    def _keeper(self, request: AboutKept) -> Student:
        """Returns whose bot it is about. The ladder is the owner's, and no instructor's."""
        if request.key is None:
            self._lobby.require_owner(request.token)
        return self._whose(request)

    def _keep_bot(self, asker: Connection, request: requests.Keep) -> None:
        student, data, now = self._keeper(request), request.zip, self._now()
        if data is None:
            return asker.answer({"ok": True, **self._kept(student)})
        if request.key is None:
            raise Refusal("forbidden", "Only the student's own key can leave a bot.")
        if problem := self._stand_ins.problem:
            raise Refusal("bad_state", problem)
        self._check_size(data)

        def work() -> None:
            self._bots.keep(student, now, data)
            log.info("ladder: %r left a bot", student.name)

        self._change(asker, request, student, work)

    def _unkeep(self, asker: Connection, request: requests.Unkeep) -> None:
        student = self._keeper(request)
        self._change(asker, request, student, lambda: self._bots.take_off(student.id))

    def _change(
        self, asker: Connection, request: AboutKept, student: Student, change: Callable[[], None]
    ) -> None:
        def work() -> Fields:
            change()
            return {}

        def finish(_: Fields) -> Fields:
            self._stand_ins.look()
            return self._kept(student)

        self._do(asker, None if request.key is None else student, work, finish)

    def _kept(self, student: Student) -> Message:
        return {"kept": self._stand_ins.document(student.id)}
