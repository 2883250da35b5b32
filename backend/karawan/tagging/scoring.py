"""Scoring the tagger against a file that people have labelled."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy.orm import Session

from karawan.arabic import forms
from karawan.errors import Invalid
from karawan.prompts.reading import files
from karawan.tagging import labelling
from karawan.tagging.models import Answer


@dataclass(frozen=True)
class DomainScore:
    domain: str
    labelled: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Score:
    """Rates are in percent, and go by the model's main domain. A refusal or an invalid reply is a miss."""

    texts: int
    unanswered: int
    accuracy: float
    macro_f1: float
    domains: list[DomainScore]
    bands: list[labelling.Band]


def labelled(session: Session, path: Path, label_column: str, text_column: str | None) -> dict[str, str]:
    """Return each text's domain. The file may name it by its code, or in English or Arabic."""
    codes = {
        forms.duplicate_key(name): domain.code
        for domain in labelling.domains(session)
        for name in (domain.code, domain.name_en, domain.name_ar)
    }
    texts, labels = (_column(path, name) for name in (text_column, label_column))
    found = {}
    for number, text in texts.items():
        label = labels.get(number, "")
        if (code := codes.get(forms.duplicate_key(label))) is None:
            raise Invalid(
                "Line %(number)s has the label “%(label)s”, which is no domain.", number=number, label=label
            )
        found[forms.display(text)] = code
    return found


def score(labels: Mapping[str, str], answers: Mapping[str, Answer]) -> Score:
    pairs = [(label, answers[text]) for text, label in labels.items() if text in answers]
    wanted = Counter(label for label, _answer in pairs)
    given = Counter(answer.domains[0] for _label, answer in pairs if answer.domains)
    right = Counter(label for label, answer in pairs if answer.domains[:1] == [label])
    domains = [
        DomainScore(
            code,
            count,
            precision=_percent(right[code], given[code]),
            recall=_percent(right[code], count),
            f1=_percent(2 * right[code], given[code] + count),
        )
        for code, count in sorted(wanted.items())
    ]
    return Score(
        texts=len(pairs),
        unanswered=len(pairs) - given.total(),
        accuracy=_percent(right.total(), len(pairs)),
        macro_f1=sum(domain.f1 for domain in domains) / max(len(domains), 1),
        domains=domains,
        bands=labelling.by_band(
            (answer.confidence, answer.domains[0] == label)
            for label, answer in pairs
            if answer.confidence is not None
        ),
    )


def _column(path: Path, name: str | None) -> dict[int, str]:
    with path.open("rb") as file:
        source = files.read(file, path.name, name)
    if source.is_chat:
        raise Invalid("This is a private chat, not a table of labelled texts.")
    return {number: text or "" for number, text in source.lines}


def _percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0.0
