"""Timing and logging each request, by its route's pattern, since a path can hold a link's secret."""

import logging
import time

from prometheus_client import CollectorRegistry, Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send

logger = logging.getLogger(__name__)


class RequestMetrics:
    """What this process has answered since it started."""

    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        self.seconds = Histogram(
            "karawan_request_seconds",
            "Time taken to answer",
            ["method", "route", "status"],
            registry=self.registry,
        )


class Observation:
    def __init__(self, app: ASGIApp, metrics: RequestMetrics) -> None:
        self.app = app
        self.metrics = metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        status, start = 500, time.perf_counter()

        async def send_observed(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
            await send(message)

        try:
            await self.app(scope, receive, send_observed)
        finally:
            route = scope.get("route")
            if scope.get("method") in getattr(route, "methods", ()):
                seconds = time.perf_counter() - start
                fields = {"method": scope["method"], "route": getattr(route, "path", ""), "status": status}
                self.metrics.seconds.labels(**fields).observe(seconds)
                logger.info("Answered", extra={"fields": fields | {"ms": round(1000 * seconds, 1)}})
