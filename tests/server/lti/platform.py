"""A course's site, written from LTI Core 1.3, its Security Framework and the grade services."""

import json
import threading
import time
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
ENDPOINT = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
ROLE = "http://purl.imsglobal.org/vocab/lis/v2/"
LEARNER = f"{ROLE}membership#Learner"
INSTRUCTOR = f"{ROLE}membership#Instructor"
CLIENT = "client-1"
# Who has an account on the site, by its own id.
PEOPLE = {
    "11": {"name": "Ann Lee", "email": "Ann@Example.org"},
    "12": {"name": "Bob Ray", "email": "bob@example.org"},
    "13": {"name": "Eve Öst", "email": "eve@example.org"},
    "90": {"name": "The Teacher", "email": "teacher@example.org", f"{CLAIM}roles": [INSTRUCTOR]},
}


@cache
def key_named(name):
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


class Platform:
    def __init__(self, url="https://site.test"):
        self.url = url
        # Where the tool is, and what gives its public keys.
        self.tool = None
        self.tools_keys = None
        self.key_name = "first"
        # The claims that the next launches have in place of the right ones. None leaves one out.
        self.changes = {}
        # By column and person: the share of the full mark, and when it was given.
        self.grades = {}
        self.requests = []
        self.tokens = set()
        # By path: what is answered in place of the truth, or a function that is called first.
        self.faults = {}
        self._assertions = set()

    def settings(self, **changes):
        """The text of lti.toml."""
        fields = {
            "issuer": self.url,
            "client_id": CLIENT,
            "deployment_id": "7",
            "context_id": "course-2",
            **{f"{name}_url": f"{self.url}/{name}" for name in ("auth", "token", "keys")},
        }
        return "".join(f"{name} = {json.dumps(it)}\n" for name, it in (fields | changes).items())

    def grade(self, person, column="week"):
        return self.grades.get((column, person), [None])[0]

    def login_form(self, person, link="week"):
        return {
            "iss": self.url,
            "login_hint": person,
            "lti_message_hint": json.dumps({"link": link}),
            "target_link_uri": f"{self.tool}lti/launch",
            "client_id": CLIENT,
        }

    def launch_form(self, query, signer=None):
        """The answer to an authentication request."""
        assert query["redirect_uri"] == f"{self.tool}lti/launch"
        fixed = "scope", "response_type", "response_mode", "prompt", "client_id"
        assert [query[name] for name in fixed] == [
            "openid",
            "id_token",
            "form_post",
            "none",
            CLIENT,
        ]
        link = json.loads(query["lti_message_hint"])["link"]
        claims = {
            "iss": self.url,
            "aud": CLIENT,
            "sub": query["login_hint"],
            "iat": int(time.time()),
            "exp": int(time.time()) + 600,
            "nonce": query["nonce"],
            f"{CLAIM}message_type": "LtiResourceLinkRequest",
            f"{CLAIM}version": "1.3.0",
            f"{CLAIM}deployment_id": "7",
            f"{CLAIM}target_link_uri": f"{self.tool}lti/launch",
            f"{CLAIM}resource_link": {"id": link},
            f"{CLAIM}context": {"id": "course-2", "title": "Mazes"},
            f"{CLAIM}roles": [LEARNER],
            f"{CLAIM}custom": {"assignment": link},
            ENDPOINT: {"scope": [SCOPE], "lineitem": f"{self.url}/columns/{link}?type=1"},
            **PEOPLE.get(query["login_hint"], {}),
            **self.changes,
        }
        claims = {name: value for name, value in claims.items() if value is not None}
        key = key_named(signer or self.key_name)
        token = jwt.encode(claims, key, "RS256", headers={"kid": self.key_name})
        return {"id_token": token, "state": query["state"]}

    def answer(self, url, headers, body):
        """The status and the body that a tool's own request gets."""
        path, query = urlsplit(url)[2:4]
        self.requests.append(path)
        fault = self.faults.get(path)
        if answer := fault() if callable(fault) else fault:
            return answer
        if path == "/keys":
            key = RSAAlgorithm.to_jwk(key_named(self.key_name).public_key(), as_dict=True)
            return 200, json.dumps({"keys": [key | {"kid": self.key_name}]}).encode()
        if path == "/token":
            return self._token(dict(parse_qsl(body.decode())))
        _, columns, column, scores = path.split("/")
        assert (columns, scores, query) == ("columns", "scores", "type=1")
        assert headers["Content-Type"] == "application/vnd.ims.lis.v1.score+json"
        if headers["Authorization"].removeprefix("Bearer ") not in self.tokens:
            return 401, b""
        return self._score(column, json.loads(body))

    def _token(self, form):
        assert form["grant_type"] == "client_credentials" and form["scope"] == SCOPE
        assert form["client_assertion_type"].endswith(":client-assertion-type:jwt-bearer")
        assertion = form["client_assertion"]
        keys = jwt.PyJWKSet.from_json(self.tools_keys())
        claims = jwt.decode(
            assertion,
            keys[jwt.get_unverified_header(assertion)["kid"]],
            ["RS256"],
            audience=f"{self.url}/token",
            subject=CLIENT,
            options={"require": ["iss", "sub", "iat", "exp", "jti"]},
        )
        assert claims["jti"] not in self._assertions
        self._assertions.add(claims["jti"])
        self.tokens.add(token := f"token-{claims['jti']}")
        reply = {"access_token": token, "token_type": "Bearer", "expires_in": 3600}
        return 200, json.dumps(reply).encode()

    def _score(self, column, score):
        self.last_score = score
        cell, when = (column, score["userId"]), datetime.fromisoformat(score["timestamp"])
        assert when.tzinfo and "." in score["timestamp"] and score["activityProgress"]
        if cell in self.grades and when < self.grades[cell][1]:
            return 409, b""
        share = None
        if "scoreGiven" in score:
            assert score["gradingProgress"] == "FullyGraded"
            share = score["scoreGiven"] / score["scoreMaximum"]
        self.grades[cell] = share, when
        return 204, b""


def posting(action, form):
    """A page that posts a form by itself."""
    fields = "".join(f'<input name="{name}" value="{escape(it)}">' for name, it in form.items())
    script = "<script>document.forms[0].submit()</script>"
    return f'<form method="post" action="{action}">{fields}</form>{script}'


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        platform, url = self.server.platform, urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        if url.path == "/link":
            page = posting(f"{platform.tool}lti/login", platform.login_form(**query))
        elif url.path == "/framed":
            page = f'<iframe src="/link?{url.query}" width="900" height="500"></iframe>'
        elif url.path == "/auth":
            platform.last_launch = platform.launch_form(query)
            page = posting(query["redirect_uri"], platform.last_launch)
        elif url.path == "/again":
            page = posting(f"{platform.tool}lti/launch", platform.last_launch)
        elif url.path == "/keys":
            return self._send(*platform.answer(self.path, self.headers, None))
        else:
            page = ""
        self._send(200, page.encode())

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self._send(*self.server.platform.answer(self.path, self.headers, body))

    def _send(self, status, body):
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Location", "/login-page")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def running_platform():
    """One on loopback, by a name that makes it another site than 127.0.0.1 to a browser."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.platform = Platform(f"http://localhost:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server.platform
        finally:
            server.shutdown()
