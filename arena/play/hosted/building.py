"""Runs a bot's build."""

import sys
import time

from diamondmine.arena.play.bots import Bot
from diamondmine.arena.play.hosted.fair_clock import FairClock
from diamondmine.arena.play.hosted.faults import Fault
from diamondmine.arena.play.hosted.hosting import Enclosure
from diamondmine.arena.play.hosted.interrupts import held_interrupts
from diamondmine.arena.play.hosted.javac import quick_javac
from diamondmine.arena.play.hosted.machine import SleepWatch, blaming_the_machine, check_machine

BUILD_SECONDS = 300


def build_bot(
    bot: Bot, who: str, enclosure: Enclosure | None = None, seconds: float = BUILD_SECONDS
) -> Fault | None:
    """Runs the build in the bot's folder, and returns why it failed. Raises MachineTrouble."""
    if not bot.build:
        return None
    enclosure = enclosure or Enclosure()
    command = _for_this_system(bot.build, bool(enclosure.wrapper))
    clock, sleep_watch = FairClock(), SleepWatch()
    deadline = clock.now() + seconds
    with blaming_the_machine(), held_interrupts() as check_interrupts:
        process = enclosure.start(command, bot.directory, {})
        clock.processes.append(process.pid)
        try:
            while not process.has_ended and clock.now() < deadline:
                check_interrupts()
                with sleep_watch.kept():
                    time.sleep(0.01)
            finished = process.has_ended
        finally:
            process.end()
    if not finished:
        ending = f"was not done after {seconds:g} s"
    elif process.status == 0:
        return None
    else:
        ending = process.ending.replace("crashed", "failed")
    fault = Fault("build", who, f"Its build {ending}.").with_output(process)
    check_machine([fault], sleep_watch, [bot.directory])
    return fault


def _for_this_system(build: tuple[str, ...], is_wrapped: bool) -> tuple[str, ...]:
    """One bot.toml serves a student's Windows and a teacher's Linux."""
    if sys.platform == "win32" and build[0] in ("cc", "c++"):
        # MinGW has neither name, and keeps sockets in a library of their own.
        return {"cc": "gcc", "c++": "g++"}[build[0]], *build[1:], "-lws2_32"
    if build[0] == "javac":
        return quick_javac(build, is_wrapped)
    return build
