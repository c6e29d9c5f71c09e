"""Writes the generated parts of the manual, and finds its examples."""

import os
import re
import textwrap

import click

from tests.support import ROOT
from tests.surface import all_commands

DOCS = ROOT / "docs"
_HEAD = """\
# Options

This page is generated from each command's `--help`, which also has examples and the allowed ranges.
An option that several commands share is explained where it first comes.
"""
# Click adds a number's range to the brackets at the end of its help.
_RANGE = re.compile(r"; [^;\[\]]*x[<>][^;\[\]]*(?=\])|  \[[^;\[\]]*x[<>][^;\[\]]*\]")


def options_page():
    sections = [_HEAD]
    explained = set()
    for command, context in all_commands():
        if isinstance(command, click.Group):
            continue
        if (program := context.find_root().info_name) not in explained:
            explained.add(program)
            sections.append(f"## {program}\n")
        arguments = [word for word in command.collect_usage_pieces(context) if word != "[OPTIONS]"]
        lines = [" ".join([context.command_path, *arguments])]
        shared = []
        for option in command.params:
            if not isinstance(option, click.Option) or option.hidden or option.name == "version":
                continue
            flags, meaning = option.get_help_record(context)
            line = f"  {flags:24}  {_RANGE.sub('', meaning)}"
            if line in explained:
                shared.append(option.opts[-1])
            else:
                explained.add(line)
                lines.append(textwrap.fill(line, 110, subsequent_indent=" " * 28))
        if shared:
            lines.append(f"  Also {' '.join(shared)}")
        block = textwrap.indent("\n".join(lines), "    ")
        sections.append(f"{command.get_short_help_str(200)}\n\n{block}\n")
    return "\n".join(sections)


def is_current(path, text):
    """Whether a generated file has this text. With UPDATE_DOCS=1, it is given it first."""
    if os.environ.get("UPDATE_DOCS"):
        path.write_text(text, "utf-8")
    return path.read_text("utf-8") == text


def blocks(text, kind):
    """Returns the fenced blocks of one kind, such as `sh`."""
    return re.findall(rf"```{kind}\n(.*?)```", text, re.DOTALL)
