"""The pool, and through it the children that end with their parent."""

import os
import signal
import subprocess
import sys
import time
from functools import partial

import pytest

from diamondmine.system import pool as module
from diamondmine.system.pool import Pool, WorkerLost
from tests.support import eventually, has_ended

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


@pytest.fixture
def pool():
    pool = Pool(1)
    yield pool
    pool.end()


def busy(pool, tmp_path):
    """A job that has begun, and goes on for ever."""
    begun = tmp_path / "begun"
    future = pool.submit(partial(exec, f"open({str(begun)!r}, 'w')\nwhile True: pass"))
    eventually(begun.exists)
    return future


def test_one_process_gives_values_and_exceptions_and_may_print(pool):
    worker = pool.submit(os.getpid).result()
    with pytest.raises(ValueError, match="pick"):
        pool.submit(partial(int, "pick")).result()
    pool.submit(partial(os.write, 1, b"noise")).result()
    with pytest.raises(Exception, match=r"pickle|local"):
        pool.submit(lambda: 0).result()
    assert pool.submit(os.getpid).result() == worker != os.getpid()
    pool.end()
    assert has_ended(worker)


def test_a_job_is_dropped_before_it_begins_or_in_the_middle(pool, tmp_path):
    worker = pool.submit(os.getpid).result()
    running, waiting = busy(pool, tmp_path), pool.submit(partial(os.mkdir, tmp_path / "never"))
    assert waiting.cancel() and running.cancel()
    assert pool.submit(os.getpid).result() != worker
    assert has_ended(worker) and not (tmp_path / "never").exists()


def test_a_process_that_dies_loses_only_its_job(pool):
    with pytest.raises(WorkerLost, match=r"died \(exit status 7\)"):
        pool.submit(partial(os._exit, 7)).result()
    assert pool.submit(partial(abs, -1)).result() == 1


def test_a_process_that_is_frozen_is_replaced(pool, monkeypatch):
    worker = pool.submit(os.getpid).result()
    os.kill(worker, signal.SIGSTOP)
    with monkeypatch.context() as quicker, pytest.raises(WorkerLost, match="hung"):
        quicker.setattr(module, "_BEAT_SECONDS", 0.001)
        # More than a pipe holds, so that even handing it over blocks.
        pool.submit(partial(len, bytes(2**20))).result()
    assert has_ended(worker)
    assert pool.submit(partial(abs, -1)).result() == 1


def test_a_job_that_never_ends_is_given_up():
    pool = Pool(1, seconds=1)
    with pytest.raises(WorkerLost, match="hung"):
        pool.submit(partial(time.sleep, 600)).result()
    pool.end()


def test_a_busy_child_ends_with_a_killed_parent_and_imports_nothing_from_the_folder(tmp_path):
    script = """if True:
        import functools, os
        from diamondmine.system.pool import Pool
        job = "import os; print(os.getpid(), flush=True)\\nwhile True: pass"
        Pool(1).submit(functools.partial(exec, job)).result()
    """
    (tmp_path / "pickle.py").write_text("raise SystemExit")
    command = [sys.executable, "-P", "-c", script]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE) as parent:
        worker = int(parent.stderr.readline())
        parent.kill()
    eventually(lambda: has_ended(worker))
