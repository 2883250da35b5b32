"""Volunteers and reviewers who use the API as the pages do, and a ledger of what they were promised."""

import itertools
import random
import threading
import time
import uuid
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx2
from sqlalchemy import func, select

from karawan.recordings import files
from karawan.recordings.models import Recording, Status
from karawan.verification.models import Verdict
from tests.support.factory import wav
from tests.support.processes import eventually

_PATIENCE_S = 240


class Traffic:
    """`pauses` are the mean seconds between a volunteer's takes and between a reviewer's verdicts."""

    def __init__(
        self, make, urls, *, volunteers, reviewers, pauses=(0.4, 0.4), audio=lambda n: wav(0.5, seed=n)
    ):
        self.context, self.urls, self.pauses, self.audio = make.context, urls, pauses, audio
        self.speakers = {
            speaker.id: make.token(speaker.user) for speaker in (make.speaker() for _ in range(volunteers))
        }
        self.reviewers = {
            user.id: make.token(user) for user in (make.user("reviewer") for _ in range(reviewers))
        }
        self.numbers = itertools.count(1)
        self.stopping = threading.Event()
        self.takes, self.verdicts, self.refusals = {}, {}, Counter()
        self.seconds = defaultdict(list)

    @contextmanager
    def flowing(self):
        """Run for the length of the block. Whatever is under way at its end is sent until it arrives."""
        self.stopping.clear()
        with ThreadPoolExecutor(len(self.speakers) + len(self.reviewers)) as pool:
            self.people = [pool.submit(self.record, *each) for each in self.speakers.items()]
            self.people += [pool.submit(self.review, *each) for each in self.reviewers.items()]
            try:
                yield self
            finally:
                self.stopping.set()
            for person in self.people:
                person.result()

    def wait_for_more(self, count=3):
        takes, verdicts = len(self.takes) + count, len(self.verdicts) + count

        def enough():
            for person in self.people:
                if person.done():
                    person.result()
            return len(self.takes) >= takes and len(self.verdicts) >= verdicts

        eventually(enough, _PATIENCE_S)

    def record(self, speaker_id, token):
        rng, deck = random.Random(speaker_id.int), []
        with self.browser(token) as browser:
            while not self.stopping.wait(rng.uniform(0, 2 * self.pauses[0])):
                deck = deck or self.insist(browser, "prompts", "GET", "/api/prompts/next")["prompts"]
                if not deck:
                    return
                audio, upload_id = self.audio(next(self.numbers)), uuid.uuid4()
                form = deck.pop() | {
                    "speaker_id": str(speaker_id),
                    "size": len(audio),
                    "sha256": files.checksum(audio),
                }
                path = f"/api/takes/{upload_id}"
                receipt = self.insist(browser, "upload", "PUT", path, data=form, files={"audio": audio})
                self.takes[uuid.UUID(receipt["id"])] = (upload_id, form["sha256"])

    def review(self, reviewer_id, token):
        rng = random.Random(reviewer_id)
        with self.browser(token) as browser:
            while not self.stopping.wait(rng.uniform(0, 2 * self.pauses[1])):
                for claimed in self.insist(browser, "claim", "POST", "/api/reviews/claim")["recordings"][:1]:
                    self.insist(browser, "audio", "GET", claimed["audio_url"])
                    given = (
                        {"decision": "accept"}
                        if rng.random() < 0.9
                        else {"decision": "reject", "reasons": ["silence"]}
                    )
                    self.insist(
                        browser, "verdict", "POST", f"/api/recordings/{claimed['id']}/verdicts", json=given
                    )
                    self.verdicts[uuid.UUID(claimed["id"]), reviewer_id] = given["decision"]

    def browser(self, token):
        return httpx2.Client(headers={"authorization": f"Bearer {token}"}, timeout=30)

    def insist(self, browser, name, method, path, **options):
        """Send a request until it is answered. Nothing but an outage may refuse it."""
        deadline = time.monotonic() + _PATIENCE_S
        while time.monotonic() < deadline:
            start = time.perf_counter()
            try:
                answer = browser.request(method, random.choice(self.urls) + path, **options)
            except httpx2.TransportError:
                self.refusals["no answer"] += 1
            else:
                if answer.is_success:
                    self.seconds[name].append(time.perf_counter() - start)
                    return answer.json() if "json" in answer.headers["content-type"] else None
                assert answer.status_code == 503, (path, answer.status_code, answer.text)
                self.refusals[503] += 1
            time.sleep(0.5)
        raise AssertionError(f"{path} was never answered")

    def check(self):
        """Assert that each acknowledged take and verdict is there once, and that nothing else is."""
        ours = Recording.speaker_id.in_(self.speakers)

        def unprocessed():
            with self.context.transaction() as session:
                return session.scalar(select(func.count()).where(ours, Recording.status == Status.PROCESSING))

        eventually(lambda: not unprocessed(), _PATIENCE_S)
        with self.context.transaction() as session:
            recordings = session.scalars(select(Recording).where(ours)).all()
            verdicts = session.scalars(select(Verdict).where(Verdict.reviewer_id.in_(self.reviewers))).all()
        assert {each.id: (each.upload_id, each.original_sha256) for each in recordings} == self.takes
        for each in recordings:
            assert files.checksum(self.context.storage.get(each.original_key)) == each.original_sha256
            assert files.checksum(self.context.storage.get(each.audio_key)) == each.audio_sha256
        assert {(each.recording_id, each.reviewer_id): each.decision for each in verdicts} == self.verdicts
        assert len(verdicts) == len(self.verdicts)
