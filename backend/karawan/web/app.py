"""The web application."""

import asyncio
import importlib
import pkgutil

from fastapi import FastAPI
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.staticfiles import StaticFiles

from karawan.core.context import Context
from karawan.core.database import POOL_SIZE
from karawan.web import assets, failures, routes
from karawan.web.body_limit import BodyLimit
from karawan.web.observation import Observation, RequestMetrics
from karawan.web.protection import Protection


def create_app(context: Context) -> FastAPI:
    app = FastAPI(
        title="Karawan",
        openapi_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.state.context = context
    app.state.metrics = RequestMetrics()
    app.state.visits = asyncio.Semaphore(POOL_SIZE)
    app.add_middleware(BodyLimit)
    app.add_middleware(GZipMiddleware, compresslevel=5)
    app.add_middleware(Protection)
    app.add_middleware(Observation, metrics=app.state.metrics)
    failures.install(app)
    for module in pkgutil.iter_modules(routes.__path__, f"{routes.__name__}."):
        app.include_router(importlib.import_module(module.name).router)
    app.mount(assets.prefix(), StaticFiles(directory=assets.folder()))
    return app
