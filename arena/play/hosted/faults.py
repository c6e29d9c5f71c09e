"""What went wrong with a bot, in words for its author."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from diamondmine.arena.play.hosted.bot_process import BotProcess
from diamondmine.arena.play.hosted.conversations import Conversation
from diamondmine.arena.play.hosted.printed import final_error, last_lines, refusals, shown
from diamondmine.protocol.errors import BadInput
from diamondmine.protocol.framing import JSON_LINES
from diamondmine.protocol.text import counted, printable

Kind = Literal[
    "build",
    "start",
    "crash",
    "join",
    "hang",
    "drop",
    "nonsense",
    "budget",
    "memory",
    "disk",
    "processes",
    "machine",
    # Only stored results have this one: it printed too much.
    "flood",
]
# How far a process has come.
Stage = Literal["unconnected", "connected", "seated", "playing", "hunting", "finished"]

REQUESTS = "Its last requests (>) and the replies (<):"
OUTPUT = "The end of its standard error and output:"

_WHEN = {
    "unconnected": "before it connected",
    "connected": "before it joined the match",
    "seated": "before the game began",
    "playing": "while its miner was still in the maze",
    "hunting": "in the middle of a hunt",
    "finished": "after its game",
}
# SIGKILL and SIGTERM, as a process's status and as a sandbox or a shell passes them on.
_KILLED = -9, -15, 128 + 9, 128 + 15


@dataclass(frozen=True)
class Fault:
    """`reason` is a sentence or two. `requests` and `output` are the last lines of each."""

    kind: Kind
    who: str
    reason: str
    requests: tuple[str, ...] = ()
    output: tuple[str, ...] = ()
    team: str = ""
    # Whether it got as far as `hello`, and whether it stopped at its seat, before the game.
    greeted: bool = False
    only_seated: bool = False
    # The line of its own source at which it failed, with the file's name and the line's number.
    line: str | None = None
    # The line of its output that tells what ended it: an exception, or a compiler's complaint.
    error: str | None = None
    # The settings of the limits that its runtime or the system may have held it to.
    refusals: tuple[str, ...] = ()
    # Whether it ended by a signal that may have come from outside, as when memory runs short.
    was_killed: bool = False

    def with_output(self, process: BotProcess) -> "Fault":
        """Returns it with what is to be kept of this process's output. The process has ended."""
        output = process.output
        error = final_error(output, process.status, self.greeted)
        return replace(
            self,
            output=last_lines(output, error),
            error=error and shown(error).strip(),
            refusals=refusals(f"{self.reason}\n{output}"),
            was_killed=process.status in _KILLED,
        )

    def account(self) -> str:
        return "\n".join(
            [
                printable(f"{self.who}: {self.reason}"),
                *quoted(REQUESTS, self.requests),
                *quoted(OUTPUT, self.output),
            ]
        )


def accounts(faults: Sequence[Fault]) -> str:
    """Copies of one program tend to fail alike, so each reason is told once."""
    alike: dict[str, list[Fault]] = {}
    for fault in faults:
        alike.setdefault(fault.reason, []).append(fault)
    told = []
    for first, *others in alike.values():
        told.append(first.account())
        if others:
            told.append(f"The same befell {printable(', '.join(f.who for f in others), 200)}.")
    return "\n".join(told)


def check_started(faults: Sequence[Fault]) -> None:
    """For one who has just typed the command, a wrong one is a mistake and no fault of the bot."""
    for fault in faults:
        if fault.kind == "start":
            raise BadInput(f"the bot {fault.reason.removeprefix('It ').rstrip('.')}")


def quoted(heading: str, lines: tuple[str, ...]) -> list[str]:
    return [f"  {heading}", *(f"    {line}" for line in lines)] if lines else []


def ended(process: BotProcess, stage: Stage, conversation: Conversation | None) -> str:
    if process.status is None:
        return f"It {process.ending}."
    return f"It {process.ending} {_WHEN[stage]}.{clue(conversation)}"


def not_ready(conversation: Conversation | None, taken: int, seats: int, seconds: float) -> str:
    within = f"within {seconds:g} s"
    if conversation is None:
        return f"It did not connect {within}. It must connect to MINE_HOST and MINE_PORT."
    if not taken:
        cure = " It must send hello, and then join with MINE_MATCH and MINE_KEY."
        return f"It connected, but did not join the match {within}.{clue(conversation) or cure}"
    if taken < seats:
        return (
            f"It seated {taken} of {counted(seats, 'miner')} {within}. It must join on "
            f"MINE_MINERS connections, and ready is answered only when all have sent it."
        )
    return f"It joined, but did not send ready {within}.{clue(conversation)}"


def silent(conversation: Conversation | None, others_wait: bool, seconds: float) -> str:
    guess = " Is it in an endless loop, or waiting for a reply that it has already had?"
    if others_wait:
        guess = " It gets its replies only when every one of its miners has sent an action."
    return f"It sent no action for {seconds:g} s.{clue(conversation) or guess}"


def dropped(conversation: Conversation, seconds: float) -> str:
    return f"Its connection closed, and it did not resume within {seconds:g} s.{clue(conversation)}"


def nonsense(conversation: Conversation) -> str:
    return f"It sent {conversation.complaints} bad requests in a row.{clue(conversation)}"


def over_budget(seconds: float, conversation: Conversation | None) -> str:
    return f"It was too slow: the game had waited {seconds:g} s for it in all.{clue(conversation)}"


def clue(conversation: Conversation | None) -> str:
    """What the conversation shows of the cause, with a space before it."""
    if conversation is None:
        return ""
    if conversation.encoding is None:
        if not conversation.first_bytes:
            return " It sent nothing. A bot speaks first, with hello: send that, and flush it."
        return " What it sent is not the protocol, which is JSON and starts with hello."
    if conversation.complaints:
        return f" The server's last complaint was {printable(conversation.complaint, 300)}"
    if conversation.held is None and conversation.inbox:
        if conversation.encoding is JSON_LINES:
            return " Its last request is unfinished: each must end with a newline."
        return " Its last request is unfinished: a frame is shorter than its 4-byte length says."
    return ""
