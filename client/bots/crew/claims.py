"""Who has which job, so that no two miners set out for the same cell."""

from diamondmine.client.bots.crew.member import Job, Member, Task


class Claims:
    def __init__(self) -> None:
        # Unknown cells that somebody is going to try, and diamonds that somebody stands by.
        self.probes: dict[int, Job] = {}
        self.posts: dict[int, Job] = {}
        self.diamonds: dict[int, Member] = {}
        self._by_task = {Task.SCOUT: self.probes, Task.STAND_BY: self.posts}

    def assign(self, member: Member, job: Job | None) -> None:
        """A target that is claimed already goes to the new job, and the old one turns stale."""
        old, member.job, member.thinking = member.job, job, None
        if old and old.target is not None:
            claimed = self._by_task.get(old.task, {})
            if claimed.get(old.target) is old:
                del claimed[old.target]
        if job and job.target is not None and job.task in self._by_task:
            self._by_task[job.task][job.target] = job

    def book(self, member: Member, trip: list[int]) -> None:
        """Claim these diamonds in place of the last ones, from whoever had them."""
        for diamond in (*member.trip, *trip):
            self.release(diamond)
        member.trip = trip
        self.diamonds.update(dict.fromkeys(trip, member))

    def release(self, diamond: int) -> None:
        if owner := self.diamonds.pop(diamond, None):
            owner.trip.remove(diamond)

    def swap(self, one: Member, other: Member) -> None:
        one.job, other.job = other.job, one.job
        one.duty, other.duty = other.duty, one.duty
        one.trip, other.trip = other.trip, one.trip
        for member in (one, other):
            self.diamonds.update(dict.fromkeys(member.trip, member))
            member.thinking, member.waited = None, 0
