"""Semantic similarity, which needs a model, and so is measured only when someone asks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from pydantic import TypeAdapter
from sqlalchemy.orm import Session

from karawan.core import runners
from karawan.core.jobs import Run
from karawan.stats import cache, sources
from karawan.stats.measures import meaning
from karawan.stats.measures.similarity import Matrix
from karawan.stats.models import Kind
from karawan.stats.options import StatsOptions
from karawan.stats.sources import Source

_BATCH = 32


@dataclass(frozen=True)
class Semantics:
    model: str
    comparison: meaning.Comparison


_SHAPE = TypeAdapter(Semantics)


def latest(session: Session, source: Source) -> cache.Cached[Semantics]:
    fingerprint = _fingerprint(session, source, StatsOptions.load(session))
    return cache.read(session, source, Kind.SEMANTICS, fingerprint, _SHAPE)


def measure(run: Run, source: Source) -> None:
    """No transaction stays open while the model runs."""
    with run.context.transaction() as session:
        analysis_id = cache.claim(session, source, Kind.SEMANTICS).id
        options = StatsOptions.load(session)
        fingerprint = _fingerprint(session, source, options)
        sentences = sources.dialect_sentences(session, source)
    comparison = meaning.compare(sentences, partial(embed, run, options.embedding_model), options.max_sample)
    with run.context.transaction() as session:
        result = _SHAPE.dump_python(Semantics(options.embedding_model, comparison))
        cache.store(session, analysis_id, fingerprint, result)


def embed(run: Run, model: str, sentences: Sequence[str]) -> Matrix:
    # A batch is padded to its longest sentence, so sentences of like length go together.
    in_order, vectors = sorted(sentences, key=len), []
    with runners.running(run.context.settings, "embeddings", [f"--model={model}"]) as runner:
        for start in range(0, len(in_order), _BATCH):
            run.report(start, len(in_order))
            runner.send({"texts": in_order[start : start + _BATCH]})
            vectors += runner.receive()["vectors"]
    by_sentence = dict(zip(in_order, vectors, strict=True))
    return [by_sentence[sentence] for sentence in sentences]


def _fingerprint(session: Session, source: Source, options: StatsOptions) -> str:
    return f"{source.fingerprint(session)} {options.max_sample} {options.embedding_model}"
