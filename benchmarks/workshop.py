"""The workshop: its first action, a class's first visit, and a whole lab's Run.

Arguments pick the parts.
"""

import os
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from multiprocessing import Process
from select import select
from statistics import median

from benchmarks.server import report
from benchmarks.traffic import ask, load, serving
from diamondmine.client import Connection
from diamondmine.server.downloads.workshop import FILES
from tests.page.chromium import find_chromium, running_chromium
from tests.page.tab import Tab, open_page
from tests.page.workshops import DATA, get_workshop, school

VISITORS, ROUNDS = 30, 5
BARE = """onmessage = async ({data}) => {
  await (await import(`${data}pyodide.mjs`)).loadPyodide({indexURL: data}); postMessage(0); }"""
START_BARE = """async ([files, script]) => {
  const began = performance.now();
  const url = URL.createObjectURL(new Blob([script], {type: "text/javascript"}));
  const worker = new Worker(url, {type: "module"});
  await new Promise((done) => { worker.onmessage = done; worker.postMessage(files); });
  worker.terminate();
  return (performance.now() - began) / 1000;
}"""
# From the page's own start, with Run pressed as soon as it is there.
FIRST_ACTION = """() => new Promise((done) => {
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (text) {
    if (/"op":"(move|turn)"/.test(text)) done(performance.now() / 1000);
    send.call(this, text);
  };
  const run = () => document.querySelector(".desk .primary");
  const press = () => (run() ? run().click() : setTimeout(press, 10));
  press();
})"""


def starts() -> None:
    get_workshop()
    ours, again, bare = [], [], []
    with school() as server, running_chromium(find_chromium()) as browser:
        tab = Tab(page := open_page(browser, bypass_csp=True), server)
        for _ in range(ROUNDS + 1):
            tab.go("workshop")
            ours.append(page.evaluate(FIRST_ACTION))
            tab.region("Result").wait_for()
            began = page.evaluate("performance.now() / 1000")
            again.append(page.evaluate(FIRST_ACTION) - began)
            files = page.evaluate("import('./wire/server.js').then((m) => m.server.hello.workshop)")
            page.goto(f"{server.url}healthz")
            time.sleep(1)
            bare.append(page.evaluate(START_BARE, [server.url + files, BARE]))
            time.sleep(1)
    report(
        "Opening the page to a first action, against bare Pyodide",
        median(ours[1:]),
        median(bare[1:]),
        "s",
        1.5,
    )
    print(f"  a second Run's first action comes after {median(again[1:]):.2f} s")


def visit(port: int, files: str) -> None:
    """A class's first visit, all at once and as fast as loopback goes."""
    # A class has machines of its own, so it must not take a core from the outsider.
    os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
    for name in FILES:
        browsers = [socket.create_connection(("127.0.0.1", port)) for _ in range(VISITORS)]
        for browser in browsers:
            browser.sendall(
                f"GET /{files}{name} HTTP/1.0\r\nAccept-Encoding: gzip\r\n\r\n".encode()
            )
        while browsers:
            for browser in select(browsers, [], [])[0]:
                if not browser.recv(2**20):
                    browsers.remove(browser)


def crowd() -> None:
    get_workshop()
    os.environ.update(DATA)
    busy, usual = [], []
    with serving() as target:
        files = ask(target.owner, "hello", protocol=1)["workshop"]
        probes = target.mine(1, step_delay_ms=0)[1]
        for _ in range(ROUNDS):
            usual.append(load(target, probes, 3, think=0.002).p99_ms)
            (visitors := Process(target=visit, args=(target.port, files))).start()
            busy.append(load(target, probes, 3, think=0.002).p99_ms)
            visitors.join()
    report(
        f"An outsider's p99 in {VISITORS} first visits, against none",
        median(busy),
        median(usual),
        "ms",
        3,
    )


def run_with_a_rival(port: int, seed: int) -> tuple[float, bool]:
    """As the page does. Returns the seconds until its game began, and whether it had to queue."""
    pressed, had_to_queue = time.monotonic(), False
    request = {"op": "practice", "maze": "first-shift", "rivals": ["crew"], "minutes": 1}
    with Connection("127.0.0.1", port) as line:
        while "place" in (call := line.exchange(request | {"seed": seed})):
            had_to_queue = True
            time.sleep(1)
        with Connection("127.0.0.1", port) as miner:
            miner.request("join", match=call["match"], key=call["key"])
            miner.request("ready")
            waited = time.monotonic() - pressed
            while (reply := miner.exchange({"op": "wait"}))["ok"]:
                pass
        assert reply["error"] == "over", reply
        for op in "recording", "close":
            line.request(op, match=call["match"], token=call["token"])
    return waited, had_to_queue


def lab() -> None:
    for students in 200, 300:
        with serving() as target, ThreadPoolExecutor(students) as pool:
            began, memory = time.monotonic(), 0
            runs = [pool.submit(run_with_a_rival, target.port, seed) for seed in range(students)]
            while wait(runs, timeout=1).not_done:
                memory = max(memory, target.memory_with_children())
            waits, queued = zip(*(run.result() for run in runs), strict=True)
        print(
            f"{students} Runs with a rival: all played out in {time.monotonic() - began:.0f} s; "
            f"{sum(queued)} queued; the last began after {max(waits):.1f} s; {memory >> 20} MiB"
        )


if __name__ == "__main__":
    for part in starts, crowd, lab:
        if part.__name__ in sys.argv[1:] or len(sys.argv) < 2:
            part()
