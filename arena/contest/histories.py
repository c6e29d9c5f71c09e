"""Makes each entrant's folder, as it is now, the latest of its versions."""

import os
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime
from heapq import merge
from pathlib import Path

from diamondmine.arena.contest.entrants import Entrant
from diamondmine.arena.contest.lateness import time_of
from diamondmine.arena.contest.own_files import Reach, own_files
from diamondmine.arena.contest.plan import Plan
from diamondmine.arena.contest.uploads import Uploaded, uploaded
from diamondmine.arena.hand_ins.archives import Unreadable, read_folder
from diamondmine.arena.hand_ins.versions import VERSIONS, Start, Version, Versions, open_versions
from diamondmine.arena.marking.builds import HandIn
from diamondmine.arena.marking.games import digest
from diamondmine.arena.play.bots import BUILT_INS
from diamondmine.protocol import RELEASE


@dataclass(frozen=True, eq=False)
class Attempt:
    """One version of an entrant, to be marked; or the `problem` that keeps it from having one."""

    entrant: Entrant
    version: Version | None = None
    problem: str | None = None

    @property
    def start(self) -> Start:
        """What the teacher says of a collected folder holds for all its versions."""
        if self.version and not self.entrant.student:
            return self.version.start
        return self.entrant.start

    @property
    def is_built_in(self) -> bool:
        return any(self.start.strategy in names for names in BUILT_INS.values())

    @property
    def team(self) -> str:
        """The yardstick has no name, and its team needs one."""
        return self.entrant.name or "crew"

    @property
    def owner(self) -> str:
        """The name under which its parts and skills are kept. A group plays them only once."""
        return (
            self.version.upload.sender if isinstance(self.version, Uploaded) else self.entrant.name
        )

    def key(self, plan: Plan) -> str:
        """Returns a digest of whatever could change how it plays, but for the limits."""
        if self.is_built_in:
            return digest([RELEASE, self.start.strategy])
        conditions = plan.conditions
        own = self.version and self.version.digest, self.start, self.problem
        rights = self.entrant.is_teachers, conditions.has_parts, bool(conditions.isolation)
        return digest([RELEASE, own, rights, conditions.wrapper, conditions.build_wrapper])

    def hand_in(self) -> HandIn:
        """Reads its files."""
        try:
            files = self.version.files() if self.version else {}
        except Unreadable as error:
            return HandIn({}, self.team, problem=f"It cannot be read: {error}.")
        return HandIn(files, self.team, self.start, self.entrant.is_teachers, self.problem)


def take_stock(plan: Plan, results: Path) -> dict[str, list[Attempt]]:
    """Returns each entrant's attempts, the latest last.

    The versions of a collected folder are kept beside it, and the others in the `results`.
    """
    folder = plan.file.absolute().parent.resolve()
    secrets = frozenset({*plan.secrets, results.resolve(), folder / VERSIONS})
    reach = Reach(secrets, folder, bool(plan.settings.sandbox), plan.settings.disk_mb * 2**20)
    histories = {}
    with ExitStack() as stack:
        stores: dict[Path, Versions] = {}
        for entrant in plan.entrants:
            versions: list[Version] = [
                uploaded(upload, number, entrant.start)
                for number, upload in enumerate(entrant.uploads, 1)
            ]
            problem = None if versions else "Nothing was handed in."
            if entrant.directory or not entrant.is_enrolled:
                place = folder if entrant.student else results.resolve()
                if place not in stores:
                    stores[place] = stack.enter_context(open_versions(place))
                problem = _keep_latest(entrant, stores[place], reach)
                owner = entrant.student.directory if entrant.student else entrant.name
                versions = _in_order(plan, entrant, versions, stores[place].history(owner))
            attempts = [Attempt(entrant, version) for version in versions]
            if problem:
                attempts.append(Attempt(entrant, None, problem))
            histories[entrant.name] = attempts
    return histories


def _in_order(
    plan: Plan, entrant: Entrant, uploads: list[Version], kept: list[Version]
) -> list[Version]:
    """Merges two histories. A hand-in whose time nothing tells came when it was collected."""
    times: dict[Version, datetime] = {}
    for index, version in enumerate(kept):
        # A mend stands where the hand-in that it mends does.
        is_a_mend = index and entrant.student and version.origin == "folder"
        times[version] = times[kept[index - 1]] if is_a_mend else _time(plan, entrant, version)
    times |= {version: _time(plan, entrant, version) for version in uploads}
    return [*merge(uploads, kept, key=times.__getitem__)]


def _time(plan: Plan, entrant: Entrant, version: Version) -> datetime:
    return time_of(plan.settings, entrant, version) or datetime.fromisoformat(version.kept_at)


def _keep_latest(entrant: Entrant, versions: Versions, reach: Reach) -> str | None:
    """Returns why its folder is no version, if it is none."""
    directory, student = entrant.directory, entrant.student
    if directory is None:
        versions.add(entrant.name, {}, "folder", entrant.start)
        return None
    if not os.path.isdir(directory):
        return f"Its directory is missing: {directory}"
    if not os.path.isdir(os.path.join(directory, ".")):
        return f"Its directory cannot be entered; give it the x permission: {directory}"
    try:
        if student is None:
            files, start = own_files(directory, entrant.start, reach)
            versions.add(entrant.name, files, "folder", start)
            return None
        files = read_folder(directory, reach.most_bytes)
    except Unreadable as error:
        return f"Its directory cannot be copied: {error}."
    # Marking what it had before would be marking the wrong hand-in.
    if student.problem and not student.is_mended(files):
        return f"Its hand-in could not be unpacked: {student.problem}."
    student.keep_folder(versions, files)
    return None
