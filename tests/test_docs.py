"""The manual's examples run, and it leaves nothing of the protocol out."""

import json
import re
import socket
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import asdict

import pytest
from jsonschema import Draft202012Validator

from diamondmine.protocol import RELEASE
from diamondmine.protocol.requests import REQUESTS
from diamondmine.protocol.schema import schema
from diamondmine.server.matches.limits import Limits
from tests.manual import DOCS, blocks, is_current, options_page
from tests.support import ROOT, running_server

REFERENCE = DOCS / "reference"
PAGES = ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.rglob("*.md"))
SCHEMA = json.loads(json.dumps(schema()))


def validate(message, definition):
    Draft202012Validator({"$defs": SCHEMA["$defs"], "$ref": f"#/$defs/{definition}"}).validate(
        message
    )


def check(shown, real, names):
    """A page may leave fields out, and stand a word in capitals for a value."""
    if isinstance(shown, dict):
        for key, value in shown.items():
            check(value, real[key], names)
    elif isinstance(shown, list):
        for pair in zip(shown, real, strict=True):
            check(*pair, names)
    elif isinstance(shown, str) and re.fullmatch("[A-Z]+", shown):
        assert names.setdefault(shown, real) == real
    else:
        assert shown == real


@pytest.mark.parametrize("page", ["reference/protocol.md", "student.md"])
def test_the_conversations_happen_as_shown_and_fit_the_schema(page):
    lines = re.findall(r"^([<>]) (\{.*)$", (DOCS / page).read_text(), re.MULTILINE)
    assert len(lines) > 20
    names = {}
    with running_server("--miners", "0") as server, ExitStack() as stack:
        for direction, line in lines:
            if direction == ">":
                request = {
                    k: names.get(v, v) if isinstance(v, str) else v
                    for k, v in json.loads(line).items()
                }
                if request["op"] == "hello":
                    client = socket.create_connection(("127.0.0.1", server.port), timeout=30)
                    stream = stack.enter_context(stack.enter_context(client).makefile("rw"))
                print(json.dumps(request), file=stream, flush=True)
                continue
            shown, real = json.loads(line), json.loads(stream.readline())
            while ("event" in real) != ("event" in shown):
                real = json.loads(stream.readline())
            check(shown, real, names)
            if "event" in real:
                validate(real, "Event")
            elif real.get("error") != "bad_request":
                validate(request, "Request")
                validate(real, f"ReplyTo{request['op'].title()}")


def test_the_schema_is_current_and_can_refuse():
    printed = subprocess.check_output([sys.executable, "-m", schema.__module__], text=True)
    assert is_current(REFERENCE / "protocol.schema.json", printed)
    for wrong in ({"op": "turn", "to": "up"}, {"op": "move", "far": 1}, {"ok": "yes"}):
        assert not Draft202012Validator(SCHEMA).is_valid(wrong)


def test_every_op_field_and_limit_is_documented():
    protocol = (REFERENCE / "protocol.md").read_text()
    server = (REFERENCE / "server.md").read_text()
    for op, request in REQUESTS.items():
        for word in (op, *request.__struct_fields__):
            assert f"`{word}`" in protocol
    for name, value in asdict(Limits()).items():
        assert re.search(rf"\| .*`{name}`.* \| .*{value:,}", server), name


def test_the_library_examples_run():
    script = "\n".join(blocks((REFERENCE / "library.md").read_text(), "python"))
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert re.fullmatch(r"1\n\[('\w+',? ?){3}\]\n", run.stdout), run.stderr


def test_every_link_leads_somewhere():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name}: {file}"
            if anchor:
                titles = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
                assert anchor in anchors, f"{page.name}: {file}#{anchor}"


def test_the_options_are_those_of_the_commands():
    """UPDATE_DOCS=1 rewrites them."""
    assert is_current(REFERENCE / "options.md", options_page())


def test_the_pages_name_this_release():
    text = "".join(page.read_text() for page in PAGES)
    assert {*re.findall(r"diamond_mine-([\d.]+)-", text)} == {RELEASE}
    assert f"\n## {RELEASE}\n" in (ROOT / "CHANGELOG.md").read_text()
