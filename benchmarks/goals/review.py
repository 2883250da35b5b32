"""Claim a recording and give a verdict, beside Label Studio, with 37,000 and 370,000 waiting.

One client on loopback. Ours is `karawan serve` with its defaults, on a filled campaign in which
a further 15% has been reviewed. The reviewer is an admin, so every country is in the queue, which is
the slowest case. A turn is `POST /api/reviews/claim`, then `POST /api/recordings/ID/verdicts`.
Label Studio has one project with as many tasks, and a turn is `GET /api/projects/N/next/`, then
`POST /api/tasks/N/annotations/`. Latency is the median turn. CPU is the mean per turn, over the
server and its database.

A third figure is the time from a verdict's key to the next recording's `playing` event in Chromium,
on a link of 750 kbit/s with 300 ms of delay, for a reviewer who listens to the end at double speed.
"""

import os
import random
import shutil
import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from httpx2 import Client
from playwright.sync_api import sync_playwright

from benchmarks import filling
from benchmarks.harness import Result, median_seconds, scratch_campaign
from benchmarks.peers import label_studio
from karawan.web.access import SESSION_COOKIE
from tests.support.factory import Factory
from tests.support.processes import Server

SIZES = (37_000, 370_000)
WAITING = 0.85
IMPORT_CHUNK = 37_000
LINK = {"offline": False, "latency": 300, "downloadThroughput": 93_750, "uploadThroughput": 31_250}
GAP_GOAL_MS = 100

# Notes how long after each key the next sound began.
_WATCH = """
    window.gaps = [];
    let pressed;
    addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
    const play = HTMLMediaElement.prototype.play;
    HTMLMediaElement.prototype.play = function () {
        window.sound = this;
        this.onplaying = () => pressed && gaps.push(performance.now() - pressed);
        return play.call(this);
    };
    localStorage.reviewSpeed = "2";
"""


@dataclass(frozen=True)
class Turn:
    latency_ms: float
    cpu_ms: float


def run(sizes: Sequence[int] = SIZES) -> Iterator[Result]:
    ours = [_karawan(size) for size in sizes]
    yield _next_sound()
    if reason := label_studio.missing():
        yield Result("Claim and verdict", goal=10, skipped=reason)
        return
    for size, our, their in zip(sizes, ours, _label_studio(sizes), strict=True):
        for measure, a, b in [
            ("latency", our.latency_ms, their.latency_ms),
            ("CPU", our.cpu_ms, their.cpu_ms),
        ]:
            name = f"Claim and verdict, {size:,} waiting, {measure}"
            yield Result(name, 10, b / a, f"{a:.1f} ms", f"Label Studio {b:.0f} ms")


def _karawan(size: int) -> Turn:
    with scratch_campaign() as (context, command):
        scale = size / WAITING / filling.RECORDINGS
        filling.fill(context, scale, WAITING)
        make = Factory(context)
        headers = {"authorization": f"Bearer {make.token(make.user('admin'))}"}
        with Server(command) as server, Client(base_url=server.url, headers=headers) as client:

            def turn() -> None:
                (recording,) = client.post("/api/reviews/claim").json()["recordings"]
                path = f"/api/recordings/{recording['id']}/verdicts"
                client.post(path, json={"decision": "accept"}).raise_for_status()

            # The warm-up outlasts new speakers' first takes, which are quicker to find than the rest.
            return _per_turn(turn, turns=500, warm_up=round(filling.SPEAKERS * scale / 3))


def _label_studio(sizes: Sequence[int]) -> Iterator[Turn]:
    sentences, imported = filling.sentences(random.Random(0)), 0
    result = [
        {"from_name": "verdict", "to_name": "text", "type": "choices", "value": {"choices": ["accept"]}}
    ]
    with label_studio.label_studio() as client:
        project = label_studio.new_project(client)

        def turn() -> None:
            task = client.get(f"/api/projects/{project}/next/").json()
            client.post(f"/api/tasks/{task['id']}/annotations/", json={"result": result}).raise_for_status()

        for size in sizes:
            while tasks := [{"text": text} for text in islice(sentences, min(size - imported, IMPORT_CHUNK))]:
                client.post(f"/api/projects/{project}/import", json=tasks).raise_for_status()
                imported += len(tasks)
            yield _per_turn(turn, turns=30, warm_up=6)


def _next_sound() -> Result:
    name = "From a verdict to the next sound, throttled"
    if not (chromium := shutil.which("chromium")):
        return Result(name, goal=1, skipped="Chromium is not installed")
    with scratch_campaign() as (context, command), Server(command) as server, sync_playwright() as playwright:
        filling.fill(context, scale=0.01, waiting=1)
        make = Factory(context)
        cookie = {
            "name": SESSION_COOKIE,
            "value": make.token(make.user("admin"), "session"),
            "url": server.url,
        }
        flags = ["--autoplay-policy=no-user-gesture-required"]
        page = playwright.chromium.launch(executable_path=chromium, args=flags).new_page()
        page.context.add_cookies([cookie])
        page.add_init_script(_WATCH)
        page.context.new_cdp_session(page).send("Network.emulateNetworkConditions", LINK)
        page.goto(f"{server.url}/review")
        for heard in range(10):
            page.wait_for_function("n => window.sound?.ended && gaps.length === n", arg=heard)
            page.keyboard.press("Enter")
        gaps = page.evaluate("gaps")
    median = statistics.median(gaps)
    return Result(
        name, 1, GAP_GOAL_MS / median, f"{median:.0f} ms (worst {max(gaps):.0f})", f"{GAP_GOAL_MS} ms"
    )


def _per_turn(turn: Callable[[], None], turns: int, warm_up: int) -> Turn:
    for _ in range(warm_up):
        turn()
    before = _cpu_seconds_below(os.getpid())
    latency = median_seconds(turn, turns, warm_up=0)
    return Turn(1000 * latency, 1000 * (_cpu_seconds_below(os.getpid()) - before) / turns)


def _cpu_seconds_below(pid: int) -> float:
    """Add up the processor time of a process's descendants, living or reaped."""
    total = 0.0
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        for child in listing.read_text().split():
            ticks = Path(f"/proc/{child}/stat").read_text().rpartition(")")[2].split()[11:15]
            total += sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK") + _cpu_seconds_below(int(child))
    return total
