"""A bounded load run on loopback, against the scaled-out set-up with every part on this machine.

300 volunteers each send a 6 s Opus take every 20 s, and 30 reviewers each give a verdict every 7 s.
After 40 calm seconds, a web process, the audio worker, Redis and PostgreSQL are each killed in turn.
Then the pace is raised until the audio queue stops keeping up. Each stage ends by checking every
acknowledged take and verdict.
"""

import io
import statistics
import time

import numpy as np
import soundfile
from sqlalchemy import func, select

from karawan.audio import conversion, decoding
from karawan.recordings.models import Recording, Status
from tests.support.cluster import cluster
from tests.support.factory import Factory, wav
from tests.support.traffic import Traffic

VOLUNTEERS, REVIEWERS, PAUSES = 300, 30, (20.0, 7.0)


def distinct_takes():
    """Return a function that gives a different 6 s Ogg Opus file for each number, at no cost to the run."""
    sound = conversion.resampled(decoding.decode(wav(6)))
    takes = []
    for seed in range(64):
        file = io.BytesIO()
        noise = np.random.default_rng(seed).normal(0, 0.02, 3 * len(sound.samples))
        soundfile.write(file, np.repeat(sound.samples, 3) + noise, 48_000, format="OGG", subtype="OPUS")
        takes.append(file.getvalue())
    return lambda number: takes[number % len(takes)] + str(number).encode()


def waiting(context) -> int:
    with context.transaction() as session:
        return session.scalar(select(func.count()).where(Recording.status == Status.PROCESSING))


def stage(name: str, traffic: Traffic, during) -> int:
    """Run traffic for as long as `during` takes, print how it went, and return the audio backlog it left."""
    takes, verdicts = len(traffic.takes), len(traffic.verdicts)
    traffic.seconds.clear()
    traffic.refusals.clear()
    with traffic.flowing():
        start = time.monotonic()
        during()
        seconds, backlog = time.monotonic() - start, waiting(traffic.context)
    traffic.check()
    takes, verdicts = len(traffic.takes) - takes, len(traffic.verdicts) - verdicts
    print(
        f"{name}: {takes} takes ({takes / seconds:.1f}/s), {verdicts} verdicts ({verdicts / seconds:.1f}/s),"
    )
    print(f"  none lost or doubled; {backlog} takes behind at the end; retried {dict(traffic.refusals)}")
    for request, times in sorted(traffic.seconds.items()):
        cuts = statistics.quantiles(times, n=100)
        print(f"  {request}: median {1000 * cuts[49]:.0f} ms, 95th {1000 * cuts[94]:.0f} ms", flush=True)
    return backlog


def main() -> None:
    with cluster() as site:
        site.start_karawan()
        make = Factory(site.open())
        for _ in range(1000):
            make.prompt()
        people = {"volunteers": VOLUNTEERS, "reviewers": REVIEWERS}
        traffic = Traffic(make, site.urls, **people, pauses=PAUSES, audio=distinct_takes())

        def kills() -> None:
            for victim in ("web-1", "audio-worker", "redis", "postgres"):
                site.crash(victim)
                time.sleep(5)

        stage("Warming up", traffic, lambda: time.sleep(10))
        stage("Human pace", traffic, lambda: time.sleep(40))
        stage("Human pace, with kills", traffic, kills)
        for factor in (1.5, 2, 3, 4):
            traffic.pauses = tuple(pause / factor for pause in PAUSES)
            if stage(f"{factor} times the pace", traffic, lambda: time.sleep(20)) > 50:
                break


if __name__ == "__main__":
    main()
