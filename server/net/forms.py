"""A request to an address that takes a form, and its answer."""

from collections.abc import Callable, Coroutine, Mapping
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any


@dataclass(frozen=True)
class Form:
    # From the query of a GET, or from the body of a POST.
    fields: Mapping[str, str]
    # By their names in small letters.
    headers: Mapping[str, str]
    is_posted: bool


@dataclass(frozen=True)
class Answer:
    status: HTTPStatus
    kind: str
    body: bytes
    headers: tuple[tuple[str, str], ...] = ()


FormTaker = Callable[[Form], Coroutine[Any, Any, Answer]]
