"""Pages and API calls at ten times the paper's scale, beside themselves at that scale.

The statistics are worked out beforehand, and neither campaign has a release. One client on loopback
asks each server in turn, and each figure is the median of 15 answers. The volunteer is the country's
median speaker, and the lead has the largest country. A call that misses the goal gets a line of its own.
"""

import statistics
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

from httpx2 import Client
from sqlalchemy import func, select

from benchmarks.filling import fill
from benchmarks.harness import Result, median_seconds, scratch_campaign
from karawan.accounts import users
from karawan.accounts.models import Speaker
from karawan.core.context import Context
from karawan.recordings.models import Tally
from tests.support.factory import Factory
from tests.support.processes import Command, Server

GOAL = 1 / 1.5

_TOPICS = ["", "/speech", "/speakers", "/domains", "/words", "/similarity", "/outliers"]
PATHS = {
    "volunteer": [
        "/",
        "/account",
        "/record",
        "/api/prompts/next",
        "/recordings",
        "/recordings/statement",
        "/standings",
        "/standings?period=all",
    ],
    "lead": [
        "/",
        "/review",
        "/review/disputes",
        "/review/leaderboard",
        "/prompts",
        "/prompts/queue",
        "/prompts/queue?view=approved",
        "/prompts/tagging",
        "/prompts/labels",
        "/api/prompts?view=approved",
        "/team",
        "/team/speakers/{speaker}",
        "/team/invitations",
        "/team/coverage",
        "/team/reviewers",
        "/stats/rejections",
        "/api/stats",
    ]
    + [f"/stats{topic}" for topic in _TOPICS],
    "admin": [
        "/",
        "/team",
        "/team/coverage",
        "/admin",
        "/admin/people",
        "/admin/dialects",
        "/admin/audit",
        "/admin/jobs",
        "/admin/withdrawals",
        "/metrics",
        "/releases",
        "/access-requests",
        "/models",
        "/test-sets",
    ],
}


def run() -> Iterator[Result]:
    with ExitStack() as stack:
        campaigns = [stack.enter_context(scratch_campaign()) for _ in range(2)]
        with ThreadPoolExecutor() as pool:
            list(pool.map(_prepare, campaigns, (1, 10)))
        small, large = (_callers(stack, *campaign) for campaign in campaigns)
        results = []
        for key in small:
            before, after = (
                1000 * median_seconds(calls[key], repeats=15, warm_up=2) for calls in (small, large)
            )
            results.append(
                Result(f"Growth of {key}", GOAL, before / after, f"{after:.1f} ms", f"{before:.1f} ms")
            )
    missed = [result for result in results if result.ratio < GOAL]
    yield Result(
        f"Growth of {len(results)} pages and calls, the median",
        GOAL,
        statistics.median(result.ratio for result in results),
        f"{len(results) - len(missed)} within the goal",
        "itself at paper scale",
    )
    yield from missed


def _prepare(campaign: tuple[Context, Command], scale: float) -> None:
    context, karawan = campaign
    fill(context, scale)
    for source in ([], ["--accepted"]):
        karawan("stats", "--json", *source)
    with context.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.exec_driver_sql("VACUUM ANALYZE")


def _callers(stack: ExitStack, context: Context, karawan: Command) -> dict[str, partial]:
    make = Factory(context)
    with context.transaction() as session:
        by_zeal = (
            select(Speaker).join(Tally).where(Speaker.dialect_code.startswith("YE")).group_by(Speaker.id)
        )
        ids = session.scalars(
            by_zeal.with_only_columns(Speaker.id).order_by(func.sum(Tally.recordings))
        ).all()
        speaker = session.get_one(Speaker, ids[len(ids) // 2])
        people = {
            "volunteer": speaker.user,
            "lead": users.get(session, "lead-YE"),
            "admin": make.user("admin"),
        }
    server = stack.enter_context(Server(karawan))
    calls = {}
    for role, paths in PATHS.items():
        headers = {"authorization": f"Bearer {make.token(people[role])}"}
        client = stack.enter_context(Client(base_url=server.url, headers=headers, timeout=300))
        for path in paths:
            calls[f"{path} for the {role}"] = partial(_get, client, path.format(speaker=speaker.id))
    return calls


def _get(client: Client, path: str) -> None:
    client.get(path).raise_for_status()
