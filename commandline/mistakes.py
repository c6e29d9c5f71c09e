"""Says what an option takes, where click would say that 0 is not in the range 1<=x<=9."""

import re

import click

_REFUSED_VALUE = re.compile(r"'?(.*?)'? is not (?:in the range|a valid|one of) ", re.DOTALL)


def plain_mistake(error: click.ClickException) -> str:
    text = error.format_message()
    if isinstance(error, click.BadParameter) and (option := error.param):
        given, wanted = _REFUSED_VALUE.match(error.message), _wanted(option.type)
        if given and wanted:
            name = max(option.opts, key=len)
            name = name if isinstance(option, click.Option) else option.human_readable_name
            text = f"{name} takes {wanted}, not '{given[1]}'"
    return " ".join(text.split())


def _wanted(kind: object) -> str | None:
    if own_words := getattr(kind, "wanted", None):
        return str(own_words)
    if isinstance(kind, click.Choice):
        *others, last = map(str, kind.choices)
        return f"{', '.join(others)} or {last}" if others else last
    if not isinstance(kind, click.types.IntParamType | click.types.FloatParamType):
        return None
    noun = "a whole number" if isinstance(kind, click.types.IntParamType) else "a number"
    least, most = getattr(kind, "min", None), getattr(kind, "max", None)
    if least is None:
        return noun if most is None else f"{noun} up to {most}"
    if getattr(kind, "min_open", False):
        return f"{noun} above {least}" + ("" if most is None else f" and up to {most}")
    return f"{noun}, {least} or more" if most is None else f"{noun} from {least} to {most}"
