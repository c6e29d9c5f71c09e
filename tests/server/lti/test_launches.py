"""Who a launch lets in, as whom, and what it refuses."""

import json
import time

import jwt
import pytest

from diamondmine.protocol.errors import MineError
from diamondmine.server.lti.accounts import INSTRUCTOR_SECONDS
from diamondmine.server.lti.challenges import LOGIN_SECONDS
from tests.arena.marking.seam import digger
from tests.server.classroom.harness import coded, zip_of
from tests.server.classroom.test_rights import RIGHTS
from tests.server.harness import OWNER
from tests.server.lti.harness import Page
from tests.server.lti.platform import CLAIM, CLIENT, ENDPOINT, ROLE, SCOPE, key_named

HOSTILE = '"><script>alert(1)</script>'


def ids(tool):
    return sorted(student.id for student in tool.room.roster.students)


def test_a_student_claims_the_row_with_their_address_and_can_hand_in(tool):
    page = tool.launch("11")
    assert page.given.keys() == {"key", "password", "assignment"}
    assert (page.given["password"], page.given["assignment"]) == ("pickaxe", "week")
    assert tool.student_of(page) == {"name": "Ann", "id": "a1", "group": None}
    tool.visitor.ok(
        "handin", key=page.given["key"], assignment="week", zip=coded(zip_of(digger(1)))
    )
    assert len(tool.ok("Ann", "work")["versions"]) == 1
    assert page.given["key"] not in "".join(tool.stored())


def test_a_newcomer_gets_a_row_which_a_later_roster_finds(tool):
    eve = {"name": "Eve Öst", "id": "eve@example.org", "group": None}
    page = tool.launch("13")
    assert tool.student_of(page) == eve
    tool.enrol("name,id,group,E-mail\nEve Öst,e5,red,EVE@example.org\n")
    assert tool.student_of(page) == eve | {"group": "red"}
    assert ids(tool) == ["a1", "b2", "c3", "eve@example.org"]


def test_a_student_is_known_by_the_sites_id_from_then_on(start):
    key = start().launch("11").given["key"]
    tool = start()
    page = tool.launch("11", changes={"email": "bob@example.org", "name": "Bob"})
    assert (page.given["key"], tool.student_of(page)["id"]) == (key, "a1")
    assert tool.student_of(tool.launch("12"))["id"] == "b2"


@pytest.mark.parametrize(
    "claims",
    [
        {"name": "Ann", "email": None},
        {"name": "Bob", "email": "other@example.org"},
        {"email": "b2"},
        {"email": "bob@example.org", "email_verified": False},
        # Ann has claimed it.
        {"email": "ann@example.org"},
    ],
)
def test_nobody_else_gets_a_students_row(tool, claims):
    tool.launch("11")
    assert tool.student_of(tool.launch("13", changes=claims))["id"] not in ("a1", "b2", "c3")
    assert tool.student_of(tool.launch("12"))["id"] == "b2"
    assert len(ids(tool)) == 4


@pytest.mark.parametrize(
    ("sheet", "id"),
    [
        (
            "Identifier,Full name,Email address\nParticipant 4,Eve,eve@example.org\n",
            "eve@example.org",
        ),
        ('Student,ID,SIS Login ID\n"Öst, Eve",5,eve@example.org\n', "5"),
        ("name,id,email\nEve,e5,eve@example.org\nFlo,f6,eve@example.org\n", "eve@example.org"),
    ],
)
def test_a_row_of_any_roster_is_claimed_unless_its_address_is_shared(tool, sheet, id):
    tool.enrol(sheet)
    assert tool.student_of(tool.launch("13"))["id"] == id


def test_a_second_sheet_with_other_ids_enrols_nobody_twice(tool):
    tool.enrol("Identifier,Full name,Email address,Group\nParticipant 4,Bob,bob@example.org,red\n")
    assert tool.student_of(tool.launch("12")) == {"name": "Bob", "id": "b2", "group": "red"}
    tool.enrol("name,id,email\nNew,n1,ann@example.org\nAnn,a1,lee@example.org\n")
    assert ids(tool) == ["a1", "b2", "c3", "n1"]


@pytest.mark.parametrize("first", [{}, {"email": None}])
@pytest.mark.parametrize("use", [None, "handin", "decide"])
def test_a_second_row_is_given_up_once_addresses_match_unless_it_was_used(tool, first, use):
    page = tool.launch("13", changes=first)
    second = tool.student_of(page)["id"]
    tool.keys["Eve"] = page.given["key"]
    if use == "handin":
        tool.send("Eve", 1)
    elif use:
        tool.ok(None, "decide", name=second, adjust=5)
    tool.enrol("name,id,email\nCy,c3,eve@example.org\n")
    assert tool.student_of(tool.launch("13"))["id"] == (second if use else "c3")
    assert (second in ids(tool)) == bool(use)


def test_another_address_later_gives_no_other_row(tool):
    tool.launch("13")
    page = tool.launch("13", changes={"email": "bob@example.org"})
    assert tool.student_of(page)["id"] == "eve@example.org"


def test_a_namesake_does_not_get_what_the_contests_file_says_of_another(tool):
    with tool.file.open("a") as file:
        file.write('[entrants."Sam Li"]\nid = "sam@example.org"\nmark = 88\n')
    tool.launch("13", changes={"name": "Sam Li"})
    tool.launch("14", changes={"name": "Sam Li", "email": "sam@example.org"})
    posted = tool.room.assignment("week")
    assert not posted.problem
    assert {id: say.mark for id, say in posted.says.items() if say.mark} == {"sam@example.org": 88}


def test_a_links_address_may_name_the_assignment(tool):
    target = f"{tool.platform.tool}lti/launch?assignment=week"
    changes = {f"{CLAIM}custom": {}, f"{CLAIM}target_link_uri": target}
    assert tool.launch("11", changes=changes).given["assignment"] == "week"


def test_a_name_that_the_site_kept_to_itself_is_taken_when_it_comes(tool):
    secretive = {"name": None, "email": None}
    assert tool.student_of(tool.launch("13", changes=secretive))["name"] == "Student 13"
    parts = {"name": None, "given_name": "Eve", "family_name": "Öst"}
    assert tool.student_of(tool.launch("13", changes=parts))["name"] == "Eve Öst"
    assert len(ids(tool)) == 4


def test_a_new_key_shuts_out_the_one_from_the_site(tool):
    old = tool.launch("11").given["key"]
    tool.visitor.ok("newkey", token=OWNER, name="Ann")
    assert tool.visitor.error("class", key=old) == "forbidden"
    assert tool.student_of(tool.launch("11"))["id"] == "a1"
    assert tool.visitor.error("class", key=old) == "forbidden"


def test_an_instructor_may_do_what_the_class_screen_does_and_no_more(tool):
    tool.send("Ann", 1)
    given = tool.launch("90").given
    assert "key" not in given and len(ids(tool)) == 3
    token = given["token"]
    for op, (fields, allowed) in RIGHTS.items():
        if "teacher" in allowed:
            whose = {"name": "Ann"} if allowed != "teacher" and op != "class" else {}
            assert tool.visitor.error(op, token=token, **fields, **whose) != "forbidden"
    table = tool.mine()
    for op, fields in {"shutdown": {}, "list": {}, "close": {"match": table.name}}.items():
        assert tool.visitor.error(op, token=token, **fields) == "forbidden"
    assert tool.launch("90").given["token"] == token
    tool.clock.advance(INSTRUCTOR_SECONDS)
    assert tool.launch("90").given["token"] != token
    assert tool.visitor.error("class", token=token) == "forbidden"


def test_a_teacher_of_other_courses_is_a_student_in_this_one(tool):
    roles = [
        f"{ROLE}institution/person#Instructor",
        f"{ROLE}system/person#Administrator",
        "Learner",
    ]
    assert "token" not in tool.launch("11", changes={f"{CLAIM}roles": roles}).given


def refused(tool, make_page, words):
    before = tool.stored()
    page = make_page()
    assert page.status >= 400 and words in page.html
    assert not page.given and "<script" not in page.html and tool.stored() == before


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"exp": int(time.time()) - 60}, "has expired"),
        ({"iat": int(time.time()) + 7200}, "not yet valid"),
        ({"exp": None}, "not a whole launch"),
        ({"nonce": "another"}, "another login"),
        ({"nonce": None}, "not a whole launch"),
        ({"iss": "https://other.test"}, 'issuer = "https://other.test"'),
        ({"aud": "another-tool"}, "another tool"),
        ({"aud": [CLIENT, "another-tool"]}, "another tool"),
        ({"aud": [CLIENT, "another-tool"], "azp": "another-tool"}, "another tool"),
        ({"aud": "another-tool", "azp": CLIENT}, "another tool"),
        ({f"{CLAIM}deployment_id": "8"}, 'deployment_id = "8"'),
        ({f"{CLAIM}context": {"id": "course-3"}}, 'context_id = "course-3"'),
        ({f"{CLAIM}context": {"id": HOSTILE}}, "&lt;script&gt;"),
        ({f"{CLAIM}context": None}, "in no course"),
        ({f"{CLAIM}message_type": "LtiDeepLinkingRequest"}, "plain link"),
        ({f"{CLAIM}version": "1.1"}, "LTI 1.3"),
        ({f"{CLAIM}roles": [f"{ROLE}membership#Mentor"]}, "neither a student nor a teacher"),
        ({f"{CLAIM}roles": [f"{ROLE}institution/person#Instructor"]}, "neither"),
        ({f"{CLAIM}roles": "Instructor"}, "not a whole launch"),
        ({"sub": "\ud800"}, "not a whole launch"),
        ({"sub": None}, "who you are"),
        ({f"{CLAIM}custom": {"assignment": "../week"}}, "There are: week."),
        ({ENDPOINT: {"scope": [SCOPE], "lineitem": "http://site.test/1"}}, "without https://"),
    ],
)
@pytest.mark.parametrize("person", ["13", "90"])
def test_a_wrong_launch_gets_a_clear_page_and_changes_nothing(tool, person, changes, words):
    refused(tool, lambda: tool.launch(person, changes=changes), words)


def test_a_token_for_several_tools_is_taken_if_it_is_meant_for_this_one(tool):
    assert tool.launch("11", changes={"aud": ["another-tool", CLIENT], "azp": CLIENT}).given


@pytest.mark.parametrize("forgery", ["another key", "unknown key", "none", "HS256", "nonsense"])
def test_a_forged_launch_is_refused(tool, forgery):
    form, cookie = tool.log_in("90", signer="forger")
    claims = jwt.decode(form["id_token"], options={"verify_signature": False})
    first = {"kid": "first"}
    token = {
        "another key": form["id_token"],
        "unknown key": jwt.encode(claims, key_named("forger"), "RS256", {"kid": "forger"}),
        "none": jwt.encode(claims, None, "none", first),
        "HS256": jwt.encode(
            claims, tool.platform.answer("/keys", {}, None)[1][12:], "HS256", first
        ),
        "nonsense": "é.ü",
    }[forgery]
    form["id_token"] = token
    refused(tool, lambda: tool.visit("/lti/launch", form, cookie=cookie), "not signed by")


def test_a_launch_works_once_in_its_own_browser_and_soon(start):
    tool = start()
    form, cookie = tool.log_in("13")
    late_form, late_cookie = tool.log_in("13")

    def post(fields, cookie):
        return lambda: tool.visit("/lti/launch", fields, cookie=cookie)

    refused(tool, post(form, ""), "another browser")
    refused(tool, post(form, late_cookie), "another browser")
    refused(tool, post(form, f"{cookie.partition('=')[0]}=guess"), "another browser")
    refused(tool, post(form | {"state": late_form["state"]}, late_cookie), "another login")
    refused(tool, post(form | {"state": form["state"].replace(".", ".9", 1)}, cookie), "not begin")
    refused(tool, post({}, cookie), "did not begin here")
    refused(tool, post(form | {"error": HOSTILE}, cookie), 'site refused the launch ("&gt;&lt;')
    assert post(form, cookie)().given
    refused(tool, post(form, cookie), "used already")
    tool.clock.advance(LOGIN_SECONDS + 1)
    tool.launch("11")
    refused(tool, post(form, cookie), "has expired")
    refused(tool, post(late_form, late_cookie), "has expired")
    tool = start()
    refused(tool, post(form, cookie), "has restarted")


def test_launches_that_wait_for_the_sites_keys_share_one_request_and_none_works_twice(tool):
    logins = [tool.log_in("11"), tool.log_in("12")]
    tool.held = []
    waits = [tool.begin("/lti/launch", form, cookie=cookie) for form, cookie in logins * 2]
    (request,) = tool.held
    request.callback(None)
    assert [Page(answer).status for (answer,) in waits] == [200, 200, 403, 403]
    assert tool.launch("13").given and tool.platform.requests == ["/keys"]


def test_the_sites_new_key_is_taken_at_once_and_its_old_one_lapses(tool, platform):
    old = [tool.log_in("11") for _ in range(2)]
    assert tool.visit("/lti/launch", old[0][0], cookie=old[0][1]).given
    platform.key_name = "second"
    assert tool.launch("11").given
    refused(tool, lambda: tool.visit("/lti/launch", old[1][0], cookie=old[1][1]), "not signed by")


def hang():
    raise MineError("site.test did not answer in 10 s")


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (hang, "did not answer"),
        ((500, b""), "answered 500"),
        ((200, b"<html>"), "did not give a set of keys"),
        ((200, b'{"keys": [1]}'), "did not give a set of keys"),
    ],
)
def test_a_launch_says_when_the_sites_keys_cannot_be_had(tool, platform, fault, words):
    platform.faults["/keys"] = fault
    refused(tool, lambda: tool.launch("11"), words)
    platform.faults.clear()
    assert tool.launch("11").given


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"iss": "https://other.test"}, 'issuer = "https://other.test"'),
        ({"client_id": HOSTILE}, "&lt;script&gt;"),
        ({"login_hint": ""}, "Follow its link"),
    ],
)
def test_a_wrong_login_is_sent_nowhere(tool, platform, changes, words):
    refused(tool, lambda: tool.visit("/lti/login", platform.login_form("11") | changes), words)


def test_the_teacher_is_led_from_no_file_to_a_linked_assignment(tool, platform):
    def site():
        return tool.visitor.ok("class", token=OWNER)["site"]

    file = tool.folder / "lti.toml"
    file.unlink()
    assert site()["state"] == "unset"
    assert json.loads(tool.visit("/lti/keys", {}).html)["keys"][0].keys() == {
        *("kty", "n", "e", "kid", "alg", "use")
    }
    tool.configure(keys_url="http://site.test/keys")
    assert site()["state"] == "mistake" and "lti.toml:7: keys_url must" in site()["problem"]
    page = tool.visit("/lti/login", platform.login_form("90"))
    assert page.status == 503 and str(tool.folder) not in page.html
    tool.configure(context_id="")
    assert site()["state"] == "no_course"
    refused(tool, lambda: tool.launch("90"), 'context_id = "course-2"')
    tool.configure()
    tool.launch("90")
    assert site() == {"state": "ready", "problem": None, "linked": ["week"], "without_email": 1}
