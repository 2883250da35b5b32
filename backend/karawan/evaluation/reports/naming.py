"""What reports call models, and groups of recordings."""

from collections import Counter
from collections.abc import Iterable, Mapping

from karawan.errors import N_
from karawan.evaluation.difficulty import BANDS
from karawan.evaluation.groups import CLEAN, GAP, NOISY
from karawan.evaluation.models import Evaluation
from karawan.releases.labels import Labels
from karawan.releases.models import Subset

_SUBSETS: dict[str, str] = {
    Subset.DIALECTAL: N_("Dialectal speech"),
    Subset.ACCENTED: N_("Accented speech"),
    Subset.NOISE: N_("Noisy speech"),
    GAP: N_("Dialectal minus accented"),
    "": N_("All recordings"),
}


def subset(labels: Labels, code: str) -> str:
    return labels.gettext(_SUBSETS[code])


def values(labels: Labels, field: str, codes: Iterable[str]) -> dict[str, str]:
    """Name and order a field's values. One that the campaign does not know keeps its code."""
    present = set(codes)
    known = {code: name for code, name in _names(labels, field).items() if code in present}
    return known | {code: code for code in sorted(present - known.keys())}


def model(labels: Labels, evaluation: Evaluation, name: str | None = None) -> str:
    name = name or evaluation.model
    return labels.gettext("%(model)s (uploaded)", model=name) if evaluation.uploaded else name


def models(labels: Labels, evaluations: Iterable[Evaluation]) -> dict[int, str]:
    """Name models briefly, by evaluation id: without their owner or folder, where that is enough."""
    evaluations = list(evaluations)
    short = {each.model: _short(each.model) for each in evaluations}
    times = Counter(short.values())
    return {
        each.id: model(labels, each, short[each.model] if times[short[each.model]] == 1 else None)
        for each in evaluations
    }


def with_revision(labels: Labels, name: str, evaluation: Evaluation) -> str:
    """Say which revision was scored, once a withdrawal has given the release more than one."""
    if not (evaluation.release and evaluation.release.revision):
        return name
    return labels.gettext("%(name)s (revision %(revision)s)", name=name, revision=evaluation.release_revision)


def _names(labels: Labels, field: str) -> Mapping[str, str]:
    _ = labels.gettext
    if field in BANDS:
        return {str(floor): _(name) for floor, name in BANDS[field].items()}
    countries = labels.named(labels.dialects)
    fields: dict[str, Mapping[str, str]] = {
        "region": labels.regions,
        "country": countries,
        "dialect": dict(sorted({**countries, **labels.groups}.items())),
        "domain": labels.domains,
        "gender": labels.genders,
        "age_group": labels.ages,
        CLEAN.field: {CLEAN.value: _("Clean speech"), NOISY.value: _("Noisy speech")},
    }
    return fields.get(field, {})


def _short(name: str) -> str:
    source, mark, options = name.partition("?")
    return source.rpartition("/")[2] + mark + options
