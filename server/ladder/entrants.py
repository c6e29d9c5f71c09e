"""Who is on a ladder, in what order, and what a heat does to them. It knows no disk."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.ladder import Standing, folded_name
from diamondmine.server.ladder.ratings import PROVISIONAL_HEATS, Rating, aged, at_least, rated
from diamondmine.server.tokens import hashed

# Or one who stayed away would miss nothing while the rest met only the house.
_HEATS_A_DAY = 2


class Entrant(NamedTuple):
    id: int
    name: str
    key_sha256: str | None
    rating: Rating
    heats: int = 0
    change: int = 0
    moved: int = 0
    # On the ladder's clock.
    played_at: float = 0
    # The id on a class's roster.
    student: str | None = None
    # What its team is called in place of its name.
    alias: str | None = None

    @property
    def team(self) -> str:
        return self.alias or self.name

    @property
    def house(self) -> bool:
        return self.key_sha256 is None

    @property
    def provisional(self) -> bool:
        return self.heats < PROVISIONAL_HEATS and not self.house


class Entrants:
    """The entrants at one moment. It never changes, so any thread may read it."""

    def __init__(self, entrants: dict[int, Entrant]) -> None:
        self.by_id = entrants
        # About how many heats an entrant has played who has kept up with the rest.
        self._clock = max((one.played_at for one in entrants.values()), default=0)

    @cached_property
    def standings(self) -> dict[int, Standing]:
        """Best first, by entrant. Nobody ranks well by not playing."""
        now = {id: self._rating_now(one) for id, one in self.by_id.items()}

        def merit(one: Entrant) -> tuple[bool, bool, int, int]:
            return (
                one.provisional,
                one.provisional and not one.heats,
                -at_least(now[one.id]),
                one.id,
            )

        ordered = sorted(self.by_id.values(), key=merit)
        return {
            one.id: {
                "rank": rank,
                "entrant": one.id,
                "name": one.name,
                "rating": round(one.rating.mu),
                "uncertainty": round(now[one.id].sigma),
                "at_least": at_least(now[one.id]),
                "heats": one.heats,
                "house": one.house,
                "provisional": one.provisional,
                "change": one.change,
                "moved": one.moved,
            }
            for rank, one in enumerate(ordered, 1)
        }

    @cached_property
    def ratings(self) -> dict[int, float]:
        return {id: one.rating.mu for id, one in self.by_id.items()}

    @cached_property
    def by_student(self) -> dict[str, Entrant]:
        return {one.student: one for one in self.by_id.values() if one.student}

    @property
    def enrolled(self) -> int:
        """Students are not counted, so that others cannot leave them no room."""
        return sum(not (one.house or one.student) for one in self.by_id.values())

    def after(self, places: Mapping[int, int], days: float = 0) -> "Entrants":
        """A heat with these places has ended, so many days after the one before."""
        teams = [self.by_id[id] for id in places]
        active = sum(not e.house and (e.heats > 0 or e.id in places) for e in self.by_id.values())
        # One entrant cannot make the others idle by playing the house all night.
        met = max(sum(not one.house for one in teams) - 1, 0) / max(active - 1, 1)
        clock = self._clock + met + _HEATS_A_DAY * days
        ratings = rated(list(map(self._rating_now, teams)), list(places.values()))
        played = {
            one.id: one._replace(rating=rating, heats=one.heats + 1, played_at=clock)
            for one, rating in zip(teams, ratings, strict=True)
        }
        return Entrants(self.by_id | played)

    def _rating_now(self, one: Entrant) -> Rating:
        """A house team does not choose when it plays."""
        return one.rating if one.house else aged(one.rating, self._clock - one.played_at)

    def find(self, name: str) -> Entrant | None:
        wanted = folded_name(name)
        return next((e for e in self.by_id.values() if folded_name(e.name) == wanted), None)

    def named(self, name: str) -> Entrant:
        if entrant := self.find(name):
            return entrant
        raise Refusal("no_entrant", f"Nobody on the ladder is named {name!r}.")

    def with_key(self, key: str) -> Entrant:
        wanted = hashed(key)
        for entrant in self.by_id.values():
            if entrant.key_sha256 == wanted:
                return entrant
        raise Refusal(
            "forbidden", "No entrant has this key. The server's owner can give a new one."
        )
