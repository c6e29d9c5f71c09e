"""A class's place in a course: its logins, its launches, and the marks that go back."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from urllib.parse import urlencode, urlsplit

from diamondmine.protocol.classroom import CourseSite, Delivery
from diamondmine.protocol.errors import BadInput, MineError, Refusal
from diamondmine.protocol.text import printable
from diamondmine.server.classroom.classroom import Classroom
from diamondmine.server.classroom.posted import Posted
from diamondmine.server.lti.accounts import Instructors, admit, key_for
from diamondmine.server.lti.awaiting import outcome_of
from diamondmine.server.lti.challenges import AGAIN, Challenge, Challenges
from diamondmine.server.lti.launches import Launch, check_setting, read_launch
from diamondmine.server.lti.platform import Fetch, Gradebook, SiteKeys
from diamondmine.server.lti.records import Records, linked_assignments, private_key
from diamondmine.server.lti.scores import update_scores
from diamondmine.server.lti.sending import Sender
from diamondmine.server.lti.settings import LTI, Settings, read_settings
from diamondmine.server.lti.signing import Signer, new_private_key
from diamondmine.server.matches.jobs import Worker
from diamondmine.server.timing import Clock

_NOT_SET_UP = f"This class's {LTI} is missing, or has a mistake. Its teacher's screen says which."


@dataclass(frozen=True)
class Entry:
    """What a launch lets a browser in with: a student's key, or an instructor's token."""

    nonce: str
    assignment: str | None
    key: str | None
    token: str | None


class Course:
    """Answers the site for one class. It reads lti.toml each time, so an edit takes no restart."""

    def __init__(
        self,
        room: Classroom,
        public_url: str,
        disk: Worker,
        clock: Clock,
        fetch: Fetch,
        now: Callable[[], datetime],
    ) -> None:
        """`disk` is the class's own thread. Raises MineError."""
        self.public_url = public_url
        self.signer = Signer(private_key(room.register, new_private_key))
        self.instructors = Instructors(clock)
        # It is called when a launch may have changed the roster.
        self.on_enrolment: Callable[[], object] = lambda: None
        self._room = room
        self._disk = disk
        self._now = now
        self._challenges = Challenges(clock)
        self._keys = SiteKeys(clock, fetch)
        gradebook = Gradebook(clock, fetch, self.signer)
        self._new_sender = partial(
            Sender, room=room, disk=disk, gradebook=gradebook, clock=clock, now=now
        )
        self._senders: dict[str, Sender] = {}
        self._send_marks(linked_assignments(room.register))

    def login(self, form: Mapping[str, str]) -> tuple[str, Challenge]:
        """Returns where the browser must go to be vouched for. Raises Refusal."""
        settings = self._settings()
        if not (form.get("iss") and form.get("login_hint")):
            raise Refusal("bad_request", "This address is for a course's site. Follow its link.")
        check_setting("issuer", settings.issuer, form["iss"], "site")
        if "client_id" in form:
            check_setting("client_id", settings.client_id, form["client_id"], "tool")
        challenge = self._challenges.new()
        query = {
            "scope": "openid",
            "response_type": "id_token",
            "response_mode": "form_post",
            "prompt": "none",
            "client_id": settings.client_id,
            "redirect_uri": f"{self.public_url}lti/launch",
            "state": challenge.state,
            "nonce": challenge.nonce,
        }
        query |= {name: form[name] for name in ("login_hint", "lti_message_hint") if name in form}
        joint = "&" if urlsplit(settings.auth_url).query else "?"
        return settings.auth_url + joint + urlencode(query), challenge

    async def launch(self, form: Mapping[str, str], cookies: Mapping[str, str]) -> Entry:
        """Takes the site's answer to a login. `cookies` are by nonce. Raises MineError."""
        settings = self._settings()
        nonce = self._challenges.nonce_of(form.get("state", ""))
        self._challenges.check_browser(nonce, cookies.get(nonce))
        if "error" in form:
            said = printable(form.get("error_description") or form["error"], 200)
            raise Refusal("forbidden", f"The site refused the launch ({said}). {AGAIN}")
        try:
            launch = await read_launch(form.get("id_token", ""), nonce, settings, self._keys)
        except Refusal:
            raise
        except MineError as error:
            raise Refusal("limit", f"The launch cannot be checked now: {error}. {AGAIN}") from None
        self._challenges.spend(nonce)
        key, is_news = await outcome_of(self._disk, partial(self._enter, settings, launch))
        if is_news:
            self.on_enrolment()
            self._send_marks(
                await outcome_of(self._disk, partial(linked_assignments, self._room.register))
            )
        token = self.instructors.token_for(launch.subject) if launch.is_instructor else None
        return Entry(nonce, launch.assignment, key, token)

    def marks_may_have_changed(self, assignment: str) -> None:
        if sender := self._senders.get(assignment):
            sender.wake()

    def document(self) -> CourseSite:
        """Returns what the teacher's screen says of it. Only the disk's thread may call it."""
        site: CourseSite = {"state": "unset", "problem": None, "linked": [], "without_email": 0}
        if not (self._room.folder / LTI).exists():
            return site
        try:
            settings = read_settings(self._room.folder)
        except BadInput as error:
            return {**site, "state": "mistake", "problem": str(error)}
        records = Records(self._room.register, settings)
        claimed = records.accounts()
        free = (one for one in self._room.roster.students if one.id not in claimed)
        return {
            "state": "ready" if settings.deployment_id and settings.context_id else "no_course",
            "problem": None,
            "linked": sorted({*records.links().values()}),
            "without_email": sum(not one.addresses for one in free),
        }

    def deliveries(self, posted: Posted) -> dict[str, Delivery]:
        """Returns how far each student's mark has got. Only the disk's thread may call it."""
        try:
            records = Records(self._room.register, read_settings(self._room.folder))
        except BadInput:
            return {}
        progress = update_scores(self._room, records, posted, self._now())
        return {id: delivery for id, one in progress.items() if (delivery := one.delivery())}

    def _settings(self) -> Settings:
        try:
            return read_settings(self._room.folder)
        except BadInput:
            # Its message has a path on this machine, and anybody may be asking.
            raise Refusal("limit", _NOT_SET_UP) from None

    def _enter(self, settings: Settings, launch: Launch) -> tuple[str | None, bool]:
        """Returns a student's key, and whether the roster or the gradebook's links have changed."""
        room, roster = self._room, self._room.roster
        records = Records(room.register, settings)
        if launch.assignment:
            # It refuses a name that the class lacks, before anything has changed.
            room.assignment(launch.assignment)
        is_new_link = bool(
            launch.line_item and records.set_link(launch.line_item, launch.assignment)
        )
        if launch.is_instructor:
            return None, is_new_link
        key = key_for(room, self.signer, admit(room, records, launch, self._now()))
        return key, is_new_link or room.roster is not roster

    def _send_marks(self, assignments: Iterable[str]) -> None:
        for assignment in assignments:
            if assignment not in self._senders:
                self._senders[assignment] = self._new_sender(assignment)
            self._senders[assignment].wake()
