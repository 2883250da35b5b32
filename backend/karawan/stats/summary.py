"""Everything that can be said of a source without a model, worked out in one pass.

A summary holds codes and sums. Its size follows the number of dialects, not of recordings.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from statistics import median_low

from sqlalchemy.orm import Session

from karawan.releases.models import Subset
from karawan.stats import history, sources
from karawan.stats.measures import outliers, speech, words
from karawan.stats.measures.clips import Clip, grouped
from karawan.stats.measures.similarity import Similarity

# The code of a gender, age group or domain that is not known or not shown.
UNKNOWN = ""

# By country, and then by code.
Counts = dict[str, dict[str, int]]


@dataclass(frozen=True)
class Totals:
    recordings: int
    speakers: int
    hours: float


@dataclass(frozen=True)
class Composition:
    totals: Totals
    countries: dict[str, Totals]
    speech: dict[str, dict[str, speech.Speech]]
    genders: Counts
    ages: Counts
    # Distinct sentences. One that several countries read counts in each, but only once overall.
    domains: dict[str, int]
    country_domains: Counts


@dataclass(frozen=True)
class Lexicon:
    # By country for dialectal sentences, and by variety for the formal ones that all countries share.
    richness: dict[str, words.Richness]
    similarity: Similarity
    overlaps: list[words.Overlap]
    distinctions: list[words.Distinction]


@dataclass(frozen=True)
class Summary:
    composition: Composition
    lexicon: Lexicon
    progress: history.Progress
    outlier_counts: Counts
    outliers: list[outliers.Outlier]
    # None for a release, which holds no verdicts.
    rejections: dict[str, history.Rejections] | None
    # For each dialect, the id of a recording whose sentence can stand as its example.
    samples: dict[str, str] = field(default_factory=dict)


def summarise(session: Session, source: sources.Source) -> Summary:
    clips = sources.clips(session, source)
    unusual = outliers.find(clip for clip in clips if clip.seconds)
    alike = grouped(unusual, lambda outlier: (outlier.country, outlier.kind)).values()
    return Summary(
        composition(source, clips),
        lexicon(clips),
        history.progress(session, source),
        _counts((outlier.country, outlier.kind) for outlier in unusual),
        [outlier for group in alike for outlier in group[: outliers.KEPT]],
        history.rejections(session) if isinstance(source, sources.Live) else None,
        samples(clips),
    )


def composition(source: sources.Source, clips: list[Clip]) -> Composition:
    voices = sources.voices(source, clips)
    read = {(clip.voice.country, clip.sentence) for clip in clips if clip.sentence.subset != Subset.NOISE}
    # An imported copy of a tagged sentence has no domain. It takes the tagged one's.
    tagged = sorted((sentence.text, sentence.domain) for _, sentence in read if sentence.domain)
    domain_of = {sentence.text: UNKNOWN for _, sentence in read} | dict(tagged)
    texts = {(country, sentence.text) for country, sentence in read}
    return Composition(
        _totals(clips),
        {country: _totals(part) for country, part in grouped(clips, lambda c: c.voice.country).items()},
        speech.by_subset_and_dialect(clip for clip in clips if clip.seconds),
        _counts((voice.country, voice.gender or UNKNOWN) for voice in voices),
        _counts((voice.country, voice.age_group or UNKNOWN) for voice in voices),
        dict(Counter(domain_of.values())),
        _counts((country, domain_of[text]) for country, text in texts),
    )


def lexicon(clips: list[Clip]) -> Lexicon:
    """Count each sentence once, however many people read it."""
    countries: dict[str, set[str]] = {}
    formal: dict[str, set[str]] = {}
    sub_dialects: dict[str, dict[str, set[str]]] = {}
    for _id, _seconds, voice, sentence in clips:
        if sentence.words and sentence.subset == Subset.ACCENTED:
            formal.setdefault(sentence.variety, set()).add(sentence.text)
        elif sentence.words and sentence.subset == Subset.DIALECTAL:
            countries.setdefault(voice.country, set()).add(sentence.text)
            if voice.dialect != voice.country:
                sub_dialects.setdefault(voice.country, {}).setdefault(voice.dialect, set()).add(sentence.text)
    texts = countries | formal
    counted = _vocabularies(texts)
    siblings = [_vocabularies(each) for _, each in sorted(sub_dialects.items()) if len(each) > 1]
    return Lexicon(
        {code: words.richness(len(texts[code]), counted[code]) for code in texts},
        words.similarity({country: counted[country] for country in sorted(countries)}),
        [overlap for each in siblings for overlap in words.overlaps(each)],
        [distinction for each in siblings for distinction in words.distinctions(each)],
    )


def samples(clips: list[Clip]) -> dict[str, str]:
    """Choose each dialect's sentence of median length."""
    dialectal = (clip for clip in clips if clip.sentence.subset == Subset.DIALECTAL)
    return {
        dialect: median_low((clip.sentence.words, clip.sentence.text, clip.id) for clip in part)[-1]
        for dialect, part in grouped(dialectal, lambda clip: clip.voice.dialect).items()
    }


def _vocabularies(texts: Mapping[str, set[str]]) -> dict[str, Counter[str]]:
    return {code: words.count(sentences) for code, sentences in texts.items()}


def _totals(clips: list[Clip]) -> Totals:
    hours = math.fsum(clip.seconds for clip in clips) / 3600
    return Totals(len(clips), len({clip.voice.id for clip in clips}), hours)


def _counts(pairs: Iterable[tuple[str, str]]) -> Counts:
    counts: Counts = {}
    for (country, code), number in Counter(pairs).items():
        counts.setdefault(country, {})[code] = number
    return counts
