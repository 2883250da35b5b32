"""Statistics of the live corpus, for leads, and of each release, for admins."""

import io
import uuid
import zipfile
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic_core import to_json

from karawan.accounts.models import User
from karawan.errors import NotFound
from karawan.releases import versions
from karawan.releases.labels import Labels
from karawan.releases.models import ReleaseItem
from karawan.stats import cache, standing
from karawan.stats.models import Kind
from karawan.stats.report import Report, Topic, topics
from karawan.stats.sources import Frozen, Live, Source
from karawan.stats.summary import Summary
from karawan.web import downloads, exhibits
from karawan.web.access import Admin, Lead, Visit

router = APIRouter()

Recordings = Annotated[Literal["all", "accepted"], Query()]

_ARCHIVE = "statistics.zip"


@router.get("/stats")
@router.get("/stats/{topic}")
def live_page(visit: Lead, topic: str = Topic.OVERVIEW, recordings: Recordings = "all") -> Response:
    return _page(visit, "stats/live.html", _live(recordings), topic)


@router.get("/stats/files/{filename}")
def live_file(visit: Lead, filename: str, recordings: Recordings = "all") -> Response:
    return _file(visit, _live(recordings), filename)


@router.post("/stats/{topic}")
def update_live(visit: Lead, topic: Topic, recordings: Recordings = "all") -> Response:
    cache.request(visit.session, _live(recordings), Kind.SUMMARY)
    return visit.redirect(f"/stats/{topic}?recordings={recordings}")


@router.post("/stats/similarity/semantic")
def measure_live(visit: Admin, recordings: Recordings = "all") -> Response:
    cache.request(visit.session, _live(recordings), Kind.SEMANTICS)
    return visit.redirect(f"/stats/similarity?recordings={recordings}")


@router.get("/releases/{version}/stats")
@router.get("/releases/{version}/stats/{topic}")
def release_page(visit: Admin, version: str, topic: str = Topic.OVERVIEW) -> Response:
    release = versions.published(visit.session, version)
    return _page(visit, "stats/release.html", Frozen(release.id), topic, release=release)


@router.get("/releases/{version}/stats/files/{filename}")
def release_file(visit: Admin, version: str, filename: str) -> Response:
    return _file(visit, _frozen(visit, version), filename)


@router.get("/releases/{version}/stats/audio/{recording_id}")
def release_audio(visit: Admin, version: str, recording_id: uuid.UUID) -> Response:
    """Play the audio that the release froze, which its speaker may since have trimmed or deleted."""
    item = visit.session.get(ReleaseItem, (_frozen(visit, version).release_id, recording_id))
    if item is None:
        raise NotFound("There is no such recording.")
    return downloads.stored(visit.request, item.audio_key, "audio/flac")


@router.post("/releases/{version}/stats/similarity/semantic")
def measure_release(visit: Admin, version: str) -> Response:
    cache.request(visit.session, _frozen(visit, version), Kind.SEMANTICS)
    return visit.redirect(f"/releases/{version}/stats/similarity")


@router.get("/api/stats")
def live_json(visit: Lead, recordings: Recordings = "all") -> Response:
    return _json(visit, _live(recordings))


@router.get("/api/releases/{version}/stats")
def release_json(visit: Admin, version: str) -> Response:
    return _json(visit, _frozen(visit, version))


def _live(recordings: str) -> Live:
    return Live(accepted_only=recordings == "accepted")


def _frozen(visit: Visit[User], version: str) -> Frozen:
    return Frozen(versions.published(visit.session, version).id)


def _report(visit: Visit[User], source: Source, summary: Summary, labels: Labels) -> Report:
    return Report(visit.session, source, summary, labels, visit.user.scope)


def _page(visit: Visit[User], template: str, source: Source, topic: str, **values: object) -> Response:
    if topic not in topics(source):
        raise NotFound("There is no such page.")
    cached = cache.latest(visit.session, source)
    values |= {"source": source, "topics": topics(source), "topic": Topic(topic), "cached": cached}
    if cached.result is None:
        return visit.page(template, report=None, **values)
    report = _report(visit, source, cached.result, exhibits.labels(visit))
    return visit.page(template, report=report, places=standing.ranking(cached.result.composition), **values)


def _file(visit: Visit[User], source: Source, filename: str) -> Response:
    """A file cannot say that it is out of date, so it waits for current figures."""
    report = _report(visit, source, cache.current(visit.session, source), exhibits.labels(visit))
    if filename != _ARCHIVE:
        return exhibits.download(report.exhibits(), filename, visit.language)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in report.files():
            archive.writestr(name, text)
    return Response(file.getvalue(), media_type="application/zip", headers=downloads.attachment(filename))


def _json(visit: Visit[User], source: Source) -> Response:
    cached = cache.latest(visit.session, source)
    figures = (
        _report(visit, source, cached.result, Labels.load(visit.session)).as_json() if cached.result else {}
    )
    age = {"current": cached.is_current, "computed_at": cached.computed_at}
    return Response(to_json(figures | age), 200 if figures else 202, media_type="application/json")
