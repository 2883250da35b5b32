"""Acknowledging a 6 s WAV, beside Gradio.

One client on loopback sends 100 different files of 16 kHz, and the median is taken. Ours is one request,
answered once the caller is known, the checksum and the format are checked, and the file, its row and
its job are on disk. Gradio's is an upload, `queue/join` and the event stream, and syncs nothing.

The first figure leaves 0.2 s between takes. In the second they come back to back, as when a phone
regains its signal, so that our server also derives the earlier takes' audio while it answers.
"""

import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial

from httpx2 import Client

from benchmarks.harness import Result, median_seconds, scratch_campaign
from benchmarks.peers.gradio import gradio, save_take
from tests.support import studio
from tests.support.factory import Factory, wav
from tests.support.processes import Server

TAKES, WARM_UP = 100, 10
PAUSES_S = {"Acknowledge a 6 s WAV durably": 0.2, "Acknowledge a 6 s WAV durably, back to back": 0}


def medians_ms(send: Callable[[bytes], object]) -> list[float]:
    found = []
    for round_number, pause_s in enumerate(PAUSES_S.values()):
        times = []
        for take in [wav(6, seed=1000 * round_number + number) for number in range(WARM_UP + TAKES)]:
            time.sleep(pause_s)
            times.append(median_seconds(partial(send, take), repeats=1, warm_up=0))
        found.append(1000 * statistics.median(times[WARM_UP:]))
    return found


def run() -> Iterator[Result]:
    with scratch_campaign() as (context, command), Server(command) as server:
        make = Factory(context)
        make.prompt()
        headers = {"authorization": f"Bearer {make.token(make.speaker().user)}"}
        with Client(base_url=server.url, headers=headers, timeout=120) as http:
            (offer,) = studio.offers(http)
            ours = medians_ms(lambda take: studio.upload(http, offer, take).raise_for_status())
    with gradio() as client:
        peer = medians_ms(partial(save_take, client))
    for name, our_ms, peer_ms in zip(PAUSES_S, ours, peer, strict=True):
        yield Result(name, 2, peer_ms / our_ms, f"{our_ms:.1f} ms", f"Gradio {peer_ms:.1f} ms")
