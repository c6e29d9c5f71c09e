"""The workshop's help, made from the docstrings of the Python library and the JavaScript one.

The Python library has the words for both. Each has its own names and examples.
"""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from textwrap import dedent
from typing import TypedDict

import msgspec

from diamondmine.protocol.actions import Action

_ROOT = Path(__file__).resolve().parents[2]
_CLASSES = "Miner", "Strategy", "Hunter"
_JS_CLASS = re.compile(
    r"^(?:/\*\*((?:(?!\*/).)*)\*/\n)?export class (\w+) \{$(.*?)^\}", re.M | re.S
)
_JS_MEMBER = re.compile(r"/\*\*((?:(?!\*/).)*)\*/\s*(\w+)(?: = )?(\([^)]*\))?", re.S)


class Form(TypedDict):
    """How something is written in one language. A field has no `parameters`."""

    name: str
    parameters: str | None
    example: str


class Entry(TypedDict):
    text: str
    python: Form
    javascript: Form


class Chapter(Entry):
    members: list[Entry]


def guide() -> bytes:
    """Returns it in JSON. This is the server's worker's."""
    chapters = {name: _chapter(name) for name in _CLASSES}
    return msgspec.json.encode({"classes": chapters, "actions": [one.name for one in Action]})


def _chapter(name: str) -> Chapter:
    # The server may not import the client, so it reads its source.
    tree = ast.parse((_ROOT / "client" / f"{name.lower()}.py").read_text("utf-8"))
    (node,) = (it for it in tree.body if isinstance(it, ast.ClassDef) and it.name == name)
    in_javascript = _javascript_forms(name)
    members: list[Entry] = []
    for member, parameters, docstring in _members(node):
        text, example = _split(docstring)
        if example:
            form: Form = {"name": member, "parameters": parameters, "example": example}
            members.append(
                {"text": text, "python": form, "javascript": in_javascript[_camel_case(member)]}
            )
    text, example = _split(ast.get_docstring(node) or "")
    return {
        "text": text,
        "python": {"name": name, "parameters": None, "example": example},
        "javascript": in_javascript[name],
        "members": members,
    }


def _members(node: ast.ClassDef) -> Iterator[tuple[str, str | None, str]]:
    """Yields the name, the parameters and the docstring of each method and field."""
    for method in node.body:
        if isinstance(method, ast.FunctionDef):
            is_field = "property" in map(ast.unparse, method.decorator_list)
            parameters = ", ".join(one.arg for one in method.args.args[1:])
            docstring = ast.get_docstring(method) or ""
            yield method.name, None if is_field else f"({parameters})", docstring
    for pair in pairwise(node.body):
        match pair:
            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(ast.Constant(str(docstring))):
                yield name, None, docstring


def _split(docstring: str) -> tuple[str, str]:
    """Returns a docstring's first paragraph, and its example."""
    words, _, example = docstring.partition("Example:\n")
    return " ".join(words.partition("\n\n")[0].split()), dedent(example).strip()


def _javascript_forms(name: str) -> dict[str, Form]:
    """Returns those of a class and of its members, by name."""
    source = (_ROOT / "server" / "page" / "workshop" / "library.js").read_text("utf-8")
    ((comment, body),) = (it[::2] for it in _JS_CLASS.findall(source) if it[1] == name)
    forms: dict[str, Form] = {}
    for text, member, parameters in [(comment, name, ""), *_JS_MEMBER.findall(body)]:
        example = re.sub(r"(?m)^ *\* ?", "", text.partition("@example")[2]).strip()
        forms[member] = {"name": member, "parameters": parameters or None, "example": example}
    return forms


def _camel_case(name: str) -> str:
    if name == "__init__":
        return "constructor"
    return re.sub(r"_(\w)", lambda found: found[1].upper(), name)
