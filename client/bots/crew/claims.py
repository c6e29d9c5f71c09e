"""Who has which job, so that no two miners set out for the same cell."""

from diamondmine.client.bots.crew.member import Job, Member, Task


class Claims:
    def __init__(self) -> None:
        self.probes: dict[int, Job] = {}
        self.posts: dict[int, Job] = {}
        self.diamonds: dict[int, Member] = {}

    def assign(self, member: Member, job: Job | None) -> None:
        old = member.job
        if old and old.target is not None and self.probes.get(old.target) is old:
            del self.probes[old.target]
        if old and old.target is not None and self.posts.get(old.target) is old:
            del self.posts[old.target]
        member.job, member.thinking = job, None
        if job and job.task is Task.STAND_BY and job.target is not None:
            self.posts[job.target] = job
        if job and job.task is Task.SCOUT and job.target is not None:
            self.probes[job.target] = job

    def book(self, member: Member, trip: list[int]) -> None:
        """Claim these diamonds in place of the last ones, from whoever had them."""
        for diamond in member.trip:
            del self.diamonds[diamond]
        member.trip = []
        for diamond in trip:
            self.release(diamond)
            self.diamonds[diamond] = member
        member.trip = trip

    def release(self, diamond: int) -> None:
        if owner := self.diamonds.pop(diamond, None):
            owner.trip.remove(diamond)

    def swap(self, one: Member, other: Member) -> None:
        trips = list(one.trip), list(other.trip)
        self.book(one, trips[1])
        self.book(other, trips[0])
        one.job, other.job = other.job, one.job
        one.outbound, other.outbound = other.outbound, one.outbound
        one.trip_steps, other.trip_steps = other.trip_steps, one.trip_steps
        one.hauler, other.hauler = other.hauler, one.hauler
        one.tools_due, other.tools_due = other.tools_due, one.tools_due
        one.thinking = other.thinking = None
