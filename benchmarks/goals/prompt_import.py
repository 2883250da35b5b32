"""Importing 37,000 sentences, against Label Studio, and the growth of that time up to 370,000.

Each side gets the same lines as one uploaded file, over HTTP on loopback, into an empty project. Ours is
the preview and its commit together: reading, cleaning, the search for exact and near duplicates, and the
committed rows. Label Studio's is `POST /api/projects/N/import`, which cleans nothing. Each figure is the
median of three runs after a small warm-up, but for 370,000 lines, which run once.

The lines are made up, of about nine words. Half have punctuation, a quarter have the noise of social
media (mentions, links, hashtags, emoji, laughter), and one in twenty repeats an earlier one.
"""

import random
import statistics
import time
from collections.abc import Iterator

from httpx2 import Client

from benchmarks.filling import sentences
from benchmarks.harness import Result, scratch_campaign
from benchmarks.peers import label_studio
from tests.support.processes import Server

_NOISE = (
    "@someone {} 😂😂",
    "{} https://example.org/p/1a2b",
    "هههههه {} :)",
    '"{}" #وسم_اليوم',
    "{} (منقول)!!!",
)


def messy_lines(count: int, seed: int) -> bytes:
    rng = random.Random(seed)
    lines: list[str] = []
    for sentence, _ in zip(sentences(rng), range(count), strict=False):
        if lines and rng.random() < 0.05:
            sentence = rng.choice(lines) + rng.choice(["", " يا"])
        elif rng.random() < 0.5:
            sentence = sentence.replace(" ", "، ", rng.randint(0, 1)) + rng.choice(".؟!")
        lines.append(rng.choice(_NOISE).format(sentence) if rng.random() < 0.25 else sentence)
    return "\n".join(lines).encode()


def ours(files: list[bytes]) -> float:
    """Each file goes to a country of its own, whose pool is empty."""
    with scratch_campaign() as (_context, karawan), Server(karawan) as server:
        token = karawan("users", "create", "importer", "--role", "admin", "--token").stdout.strip()
        with Client(base_url=server.url, headers={"authorization": f"Bearer {token}"}, timeout=900) as client:

            def seconds(content: bytes, country: str) -> float:
                start = time.perf_counter()
                draft = client.post(
                    "/prompts", files={"file": ("lines.txt", content)}, data={"dialect": country}
                )
                committed = client.post(f"{draft.headers['location']}/commit")
                assert committed.status_code == 303, committed.text
                return time.perf_counter() - start

            seconds(messy_lines(100, seed=0), "SD")
            return statistics.median(map(seconds, files, ["EG", "JO", "MA"]))


def peer(files: list[bytes]) -> float:
    with label_studio.label_studio() as client:

        def seconds(content: bytes) -> float:
            path = f"/api/projects/{label_studio.new_project(client)}/import"
            start = time.perf_counter()
            answer = client.post(path, files={"file": ("lines.txt", content)}).raise_for_status()
            assert answer.json()["task_count"] == content.count(b"\n") + 1
            return time.perf_counter() - start

        seconds(messy_lines(100, seed=0))
        return statistics.median(map(seconds, files))


def run(lines: int = 37_000) -> Iterator[Result]:
    files = [messy_lines(lines, seed) for seed in (1, 2, 3)]
    name, ours_s = f"Import {lines:,} sentences", ours(files)
    if reason := label_studio.missing():
        yield Result(name, 3, ours=f"{ours_s:.2f} s", skipped=f"{reason} (ours took {ours_s:.2f} s)")
    else:
        peer_s = peer(files)
        yield Result(name, 3, peer_s / ours_s, f"{ours_s:.2f} s", f"Label Studio {peer_s:.2f} s")
    large_s = ours([messy_lines(10 * lines, seed=4)])
    yield Result(
        f"Import {10 * lines:,} sentences, time per line",
        1 / 1.5,
        10 * ours_s / large_s,
        f"{large_s:.1f} s",
        f"ten times our {ours_s:.2f} s",
    )
