"""All the tables and charts of a source, by topic: what pages, the API and the command line show."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

from sqlalchemy.orm import Session

from karawan.errors import N_
from karawan.releases.labels import Labels
from karawan.reporting.exhibits import Exhibit
from karawan.reporting.tables import markdown_text, to_markdown
from karawan.stats import composition, quality, semantics, sources, standing, vocabulary
from karawan.stats.cache import Cached
from karawan.stats.sources import Frozen, Source
from karawan.stats.summary import Summary


class Topic(StrEnum):
    OVERVIEW = "overview"
    SPEECH = "speech"
    SPEAKERS = "speakers"
    DOMAINS = "domains"
    WORDS = "words"
    SIMILARITY = "similarity"
    OUTLIERS = "outliers"
    REJECTIONS = "rejections"


_TITLES = {
    Topic.OVERVIEW: N_("Overview"),
    Topic.SPEECH: N_("Speech"),
    Topic.SPEAKERS: N_("Speakers"),
    Topic.DOMAINS: N_("Domains"),
    Topic.WORDS: N_("Vocabulary"),
    Topic.SIMILARITY: N_("Similarity"),
    Topic.OUTLIERS: N_("Outliers"),
    Topic.REJECTIONS: N_("Rejections"),
}


def topics(source: Source) -> dict[Topic, str]:
    """Return a source's topics with their titles. A release holds no verdicts."""
    is_release = isinstance(source, Frozen)
    return {
        topic: title for topic, title in _TITLES.items() if not (is_release and topic is Topic.REJECTIONS)
    }


@dataclass(frozen=True)
class Report:
    session: Session
    source: Source
    summary: Summary
    labels: Labels
    # The countries whose recordings and sentences the reader may see, or None for all.
    scope: Collection[str] | None = None

    @cached_property
    def unusual(self) -> list[quality.Unusual]:
        return quality.unusual(self.session, self.source, self.summary.outliers, self.scope)

    @cached_property
    def semantics(self) -> Cached[semantics.Semantics]:
        return semantics.latest(self.session, self.source)

    def on(self, topic: Topic) -> Sequence[Exhibit]:
        summary, labels = self.summary, self.labels
        made_of, lexicon = summary.composition, summary.lexicon
        match topic:
            case Topic.OVERVIEW:
                growth = standing.progress(
                    summary.progress, labels, by_release=isinstance(self.source, Frozen)
                )
                return [standing.countries(made_of, labels), growth]
            case Topic.SPEECH:
                return composition.speech(made_of, labels)
            case Topic.SPEAKERS:
                return composition.speakers(made_of, labels)
            case Topic.DOMAINS:
                return composition.domains(made_of, labels)
            case Topic.WORDS:
                makers = (vocabulary.richness, vocabulary.distinctive_words, vocabulary.shared_words)
                texts = sources.texts(self.session, self.source, summary.samples.values(), self.scope)
                examples = vocabulary.samples(summary.samples, texts, labels)
                return [*(make(lexicon, labels) for make in makers), examples]
            case Topic.SIMILARITY:
                by_meaning = vocabulary.semantic_similarity(self.semantics, labels)
                return [vocabulary.lexical_similarity(lexicon, labels), by_meaning]
            case Topic.OUTLIERS:
                counts = quality.outlier_counts(summary.outlier_counts, labels)
                return [counts, quality.worst_outliers(self.unusual, labels)]
            case Topic.REJECTIONS:
                return quality.rejections(summary.rejections or {}, labels)

    def exhibits(self) -> Iterator[Exhibit]:
        for topic in topics(self.source):
            yield from self.on(topic)

    def filled(self) -> list[Exhibit]:
        return [exhibit for exhibit in self.exhibits() if exhibit.table.rows]

    def as_json(self) -> dict[str, Any]:
        made_of = self.summary.composition
        return asdict(made_of.totals) | {
            "countries": {code: asdict(totals) for code, totals in sorted(made_of.countries.items())},
            "tables": {
                each.name: [dict(zip(each.table.header, row, strict=True)) for row in each.table.rows]
                for each in self.filled()
            },
        }

    def files(self) -> Iterator[tuple[str, str]]:
        """Yield the name and text of every file, and of a README.md that shows them with their notes."""
        sections = [f"# {self.labels.gettext('Statistics')}\n"]
        for exhibit in self.filled():
            for extension in exhibit.extensions:
                yield f"{exhibit.name}.{extension}", exhibit.written(extension, self.labels.language == "ar")
            sections.append(f"## {markdown_text(exhibit.table.title)}\n")
            sections += [f"{markdown_text(exhibit.note)}\n"] if exhibit.note else []
            sections += [f"![]({exhibit.name}.svg)\n"] if exhibit.chart else []
            sections.append(to_markdown(exhibit.table))
        yield "README.md", "\n".join(sections)
