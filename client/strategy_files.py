"""A strategy by its name: built in, or a user's `file.py:Name`, with its faults placed."""

import importlib.util
import inspect
import sys
import traceback
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec
from math import inf
from pathlib import Path
from types import FrameType
from typing import Any

from diamondmine.client.asking import WrongAnswer
from diamondmine.client.strategy import Strategy
from diamondmine.client.watchdog import Watchdog
from diamondmine.protocol import STRATEGIES
from diamondmine.protocol.actions import Action
from diamondmine.protocol.errors import BadInput, MineError
from diamondmine.protocol.replies import Briefing
from diamondmine.protocol.text import printable

# A Strategy, or a function of a Miner or a Hunter.
Mind = type[Strategy] | Callable[[Any], object]


@contextmanager
def guarded_strategy(name: str, timeout: float = inf) -> Iterator[Mind]:
    """Play it inside the block. If it raises, exits or hangs, a MineError has its file and line."""
    if name in STRATEGIES:
        yield load_strategy(name)
        return
    watchdog = Watchdog(timeout, lambda frame: _place(name, traceback.walk_stack(frame)))
    with _forgetting(name), watchdog.watching():
        mind = watchdog.timed(load_strategy, name)
        with blaming(name):
            yield _timed(mind, watchdog)


@contextmanager
def _forgetting(name: str) -> Iterator[None]:
    """Afterwards, the next strategy or game imports its own modules afresh, and not this one's."""
    folder = check_strategy(name)[0].resolve().parent
    path = sys.path[:]
    known = {*sys.modules}
    searched = {*sys.path_importer_cache}
    try:
        yield
    finally:
        # Whether what lies under each place is the strategy's own, and not installed.
        is_own = {Path(place).resolve(): place not in path for place in [*sys.path, *path]}
        is_own[folder] = True
        for module in _own_modules(sys.modules.keys() - known, is_own):
            del sys.modules[module]
        # Python remembers which folder a relative place stood for.
        for place in sys.path_importer_cache.keys() - searched:
            if not Path(place).is_absolute():
                del sys.path_importer_cache[place]
        sys.path[:] = path


def _own_modules(modules: Collection[str], is_own: Mapping[Path, bool]) -> list[str]:
    """Those of the packages that a strategy brought along. The nearest known folder decides."""
    own: set[str] = set()
    kept = {"diamondmine"}
    for module in modules:
        package = module.partition(".")[0]
        for file in _files_of(sys.modules[module]):
            # Compiled code cannot be loaded twice.
            if file.name.endswith(tuple(EXTENSION_SUFFIXES)):
                kept.add(package)
            elif next((is_own[place] for place in file.parents if place in is_own), True):
                own.add(package)
    return [module for module in modules if module.partition(".")[0] in own - kept]


def _files_of(module: object) -> list[Path]:
    """A module's file, or the folders of a package that has none."""
    # Not by getattr, which would make a lazy module load.
    spec = inspect.getattr_static(module, "__spec__", None)
    if not isinstance(spec, ModuleSpec):
        return []
    places = [spec.origin] if spec.has_location else spec.submodule_search_locations
    return [Path(place).resolve() for place in places or () if place]


def load_strategy(name: str) -> Mind:
    if name in STRATEGIES:
        from diamondmine.client.bots.catalog import BUILT_IN

        return BUILT_IN[name]
    path, attribute = check_strategy(name)
    spec = importlib.util.spec_from_file_location(f"bot_{path.stem}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    # As when the file is run, it may import its neighbours.
    sys.path.insert(0, str(path.resolve().parent))
    with blaming(name):
        spec.loader.exec_module(module)
    mind: Mind | None = getattr(module, attribute, None)
    if not callable(mind) or (isinstance(mind, type) and not issubclass(mind, Strategy)):
        raise BadInput(f"{path} has no Strategy or function named {attribute!r}")
    return mind


def check_strategy(name: str) -> tuple[Path, str]:
    """The two parts of `file.py:Name`, if there is such a file. Nothing is run."""
    file, _, attribute = name.rpartition(":")
    path = Path(file)
    if path.suffix != ".py":
        names = ", ".join(STRATEGIES)
        raise BadInput(f"no strategy is named {name!r}; use {names} or file.py:Name")
    if not path.is_file():
        raise BadInput(f"{file}: no such file")
    return path, attribute


def team_name(name: str) -> str:
    """What a strategy's miners are called. It leaves room for a number."""
    return printable(name.rpartition(":")[2], 30)


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Turns an exception in a user's strategy into one line that points into their file."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = list(traceback.walk_tb(error.__traceback__))[::-1]
        # SIGTERM ends a command by SystemExit too, from whatever code it interrupts.
        signalled = isinstance(error, SystemExit) and _is_ours(frames[0][0])
        if name in STRATEGIES or signalled or isinstance(error, MineError):
            raise
        place, cause = _place(name, frames), f"{type(error).__name__}: {error}"
        if isinstance(error, SystemExit):
            cause = f"it called sys.exit({'' if error.code is None else repr(error.code)})"
        elif isinstance(error, WrongAnswer):
            place, cause = _definition(name, error.method), str(error)
        elif isinstance(error, SyntaxError) and error.lineno:
            place, cause = f"{error.filename}:{error.lineno}", f"SyntaxError: {error.msg}"
        raise MineError(f"{place}: {cause}") from None


def _is_ours(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith("diamondmine.")


def _place(name: str, frames: Iterable[tuple[FrameType, int]]) -> str:
    """The innermost line that is in the strategy's file, or in a module beside it."""
    file = name.rpartition(":")[0]
    folder = Path(file).resolve().parent
    for frame, line in frames:
        path = Path(frame.f_code.co_filename)
        if path.suffix == ".py" and path.resolve().parent == folder and not _is_ours(frame):
            return f"{Path(file).with_name(path.name)}:{line or frame.f_code.co_firstlineno}"
    return file


def _definition(name: str, method: str) -> str:
    file, _, attribute = name.rpartition(":")
    mind = getattr(sys.modules.get(f"bot_{Path(file).stem}"), attribute, None)
    code = getattr(getattr(mind, method, None), "__code__", None)
    if code and Path(code.co_filename).name == Path(file).name:
        return f"{file}:{code.co_firstlineno}"
    return file


def _timed(mind: Mind, watchdog: Watchdog) -> Mind:
    if not isinstance(mind, type):

        def play(player: Any) -> object:
            exchange = player._exchange
            player._exchange = partial(watchdog.untimed, exchange)
            try:
                return watchdog.timed(mind, player)
            finally:
                player._exchange = exchange

        return play

    make: type[Strategy] = mind

    class Timed(Strategy):
        def __init__(self, briefings: Mapping[int, Briefing]) -> None:
            strategy = watchdog.timed(make, briefings)
            for name in ("hear", "part", "say", "draw"):
                # What it inherits is ours, and needs no timing.
                is_own = getattr(type(strategy), name) is not getattr(Strategy, name)
                method = getattr(strategy, name)
                setattr(self, name, partial(watchdog.timed, method) if is_own else method)
            self._decide = strategy.decide

        def decide(self, player: int) -> Action:
            return watchdog.timed(self._decide, player)

    return Timed
