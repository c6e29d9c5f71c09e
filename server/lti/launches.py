"""Checks the token by which the site says who has followed which link."""

from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import parse_qsl

import jwt
import msgspec
from msgspec import field

from diamondmine.protocol.errors import Refusal
from diamondmine.protocol.text import printable
from diamondmine.server.classroom.sheets import address_in
from diamondmine.server.lti.challenges import AGAIN
from diamondmine.server.lti.platform import SCORE_SCOPE, SiteKeys
from diamondmine.server.lti.settings import LTI, Settings, is_secure
from diamondmine.server.lti.signing import ALGORITHM
from diamondmine.server.tokens import same

_CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
_ENDPOINT = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
# Roles in the course. Those in the institution say nothing about this course.
_ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership#"
# By how much the site's clock may differ from ours.
_LEEWAY_SECONDS = 30


class _Context(msgspec.Struct):
    id: str | int = ""


class _Endpoint(msgspec.Struct):
    scope: list[str] = []
    lineitem: str | None = None


class _Claims(msgspec.Struct, kw_only=True):
    iss: str
    aud: str | list[str]
    azp: str | None = None
    nonce: str
    sub: Annotated[str, msgspec.Meta(pattern="^[ -~]{0,255}$")] | None = None
    name: str | None = None
    given_name: str | None = None
    family_name: str | None = None
    email: str | None = None
    email_verified: Any = True
    message_type: str = field(name=f"{_CLAIM}message_type")
    version: str = field(name=f"{_CLAIM}version")
    deployment_id: str | int = field(name=f"{_CLAIM}deployment_id")
    target: str | None = field(name=f"{_CLAIM}target_link_uri", default=None)
    context: _Context | None = field(name=f"{_CLAIM}context", default=None)
    roles: list[str] = field(name=f"{_CLAIM}roles", default=[])
    custom: dict[str, Any] | None = field(name=f"{_CLAIM}custom", default=None)
    endpoint: _Endpoint | None = field(name=_ENDPOINT, default=None)


@dataclass(frozen=True)
class Launch:
    # The site's own id for this person.
    subject: str
    is_instructor: bool
    # A site may keep either to itself.
    name: str | None
    email: str | None
    assignment: str | None
    # The address of the link's column in the gradebook, if we may write to it.
    line_item: str | None


async def read_launch(id_token: str, nonce: str, settings: Settings, keys: SiteKeys) -> Launch:
    """Raises Refusal, or MineError if the site's keys cannot be had."""
    claims = await _signed_claims(id_token, settings, keys)
    if not same(claims.nonce, nonce):
        raise _refusal(f"This launch answers another login than this browser's. {AGAIN}")
    _check_it_is_ours(claims, settings)
    if (claims.message_type, claims.version) != ("LtiResourceLinkRequest", "1.3.0"):
        cure = "Add it to the course as a plain link, without selecting content."
        raise _refusal(f"This server takes only the launch of a link, in LTI 1.3. {cure}")
    if not claims.sub:
        raise _refusal("The site did not say who you are. Log in to it, and try again.")
    roles = {role.removeprefix(_ROLE) for role in claims.roles}
    if not roles & {"Instructor", "Learner"}:
        raise _refusal("The site says that you are neither a student nor a teacher of this course.")
    name = claims.name or f"{claims.given_name or ''} {claims.family_name or ''}"
    return Launch(
        claims.sub,
        "Instructor" in roles,
        " ".join(name.split()) or None,
        None if claims.email_verified is False else address_in(claims.email or ""),
        _assignment(claims),
        _line_item(claims.endpoint or _Endpoint()),
    )


def check_setting(name: str, expected: str, given: str, what: str) -> None:
    """Raises a Refusal that shows the site's value, so that a teacher can find it."""
    if not expected or given != expected:
        shown = printable(given, 255)
        cure = f'If it is the right one, its teacher can write {name} = "{shown}" in {LTI}.'
        raise _refusal(f"This link is from a {what} that this class does not belong to. {cure}")


async def _signed_claims(id_token: str, settings: Settings, keys: SiteKeys) -> _Claims:
    try:
        key = await keys.find(settings.keys_url, jwt.get_unverified_header(id_token).get("kid"))
        if key is None:
            raise jwt.InvalidSignatureError
        claims = jwt.decode(
            id_token,
            key,
            [ALGORITHM],
            options={"require": ["exp", "iat"], "verify_aud": False},
            leeway=_LEEWAY_SECONDS,
        )
        return msgspec.convert(claims, _Claims)
    except (jwt.ExpiredSignatureError, jwt.ImmatureSignatureError):
        cure = "If this goes on, the server's clock or the site's is wrong."
        raise _refusal(f"This launch has expired, or is not yet valid. {AGAIN} {cure}") from None
    except (jwt.MissingRequiredClaimError, msgspec.ValidationError) as error:
        raise _refusal(
            f"This is not a whole launch of LTI 1.3: {printable(str(error), 200)}."
        ) from None
    except jwt.PyJWTError:
        raise _refusal(f"This launch was not signed by the course's site. {AGAIN}") from None


def _check_it_is_ours(claims: _Claims, settings: Settings) -> None:
    check_setting("issuer", settings.issuer, claims.iss, "site")
    audience = [claims.aud] if isinstance(claims.aud, str) else claims.aud
    # A token for several tools says which of them it is meant for.
    parties = {claims.azp} if claims.azp else {*audience}
    if settings.client_id not in audience or parties != {settings.client_id}:
        raise _refusal(f"This launch is for another tool than that of client_id in {LTI}.")
    check_setting("deployment_id", settings.deployment_id, str(claims.deployment_id), "deployment")
    context = str((claims.context or _Context()).id)
    if not context:
        raise _refusal("This link is in no course. Follow one that is in your course.")
    check_setting("context_id", settings.context_id, context, "course")


def _assignment(claims: _Claims) -> str | None:
    # Canvas lets a teacher type a link's address, but no custom parameter.
    in_address = dict(parse_qsl((claims.target or "").partition("?")[2]))
    name = (claims.custom or {}).get("assignment") or in_address.get("assignment")
    return str(name or "").strip() or None


def _line_item(endpoint: _Endpoint) -> str | None:
    if not (endpoint.lineitem and SCORE_SCOPE in endpoint.scope):
        return None
    if not is_secure(endpoint.lineitem):
        raise _refusal("The site's gradebook is at an address without https://, which is not safe.")
    return endpoint.lineitem


def _refusal(message: str) -> Refusal:
    return Refusal("forbidden", message)
