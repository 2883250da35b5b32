"""A release's datasheet: one list of sections, which a page shows and an export writes as Markdown."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from karawan.accounts.models import ConsentForm
from karawan.evaluation import leaderboard
from karawan.evaluation.reports import naming
from karawan.publishing import citing, describing
from karawan.publishing.terms import TERMS
from karawan.releases import anonymity
from karawan.releases import summary as summaries
from karawan.releases.labels import Labels
from karawan.releases.models import Release
from karawan.releases.options import CreditOptions
from karawan.releases.summary import Summary
from karawan.reporting.tables import Cell, Table, markdown_text, to_markdown
from karawan.stats import cache, composition
from karawan.stats.sources import Frozen


@dataclass(frozen=True)
class Points:
    points: Sequence[str]


@dataclass(frozen=True)
class Quotation:
    paragraphs: Sequence[str]


@dataclass(frozen=True)
class Code:
    source: str


Block = str | Table | Points | Quotation | Code


@dataclass(frozen=True)
class Datasheet:
    title: str
    sections: dict[str, list[Block]]
    is_updating: bool = False


def for_export(session: Session, release: Release) -> str:
    """Return the whole datasheet in English, as Markdown."""
    sheet = _compose(session, release, Labels.load(session), composition.tables(session, release).values())
    parts = [f"# {markdown_text(sheet.title)}"]
    for heading, blocks in sheet.sections.items():
        parts += [f"## {markdown_text(heading)}", *map(_markdown, blocks)]
    return "\n\n".join(parts) + "\n"


def for_page(session: Session, release: Release, labels: Labels) -> Datasheet:
    """Return the datasheet at once. A large release's composition comes from a job, the first time."""
    cached = cache.latest(session, Frozen(release.id))
    tables: Iterable[Block] = [labels.gettext("These tables are being worked out.")]
    if cached.result:
        tables = composition.tables_of(cached.result.composition, labels).values()
    return replace(_compose(session, release, labels, tables), is_updating=cached.is_updating)


def _compose(session: Session, release: Release, labels: Labels, tables: Iterable[Block]) -> Datasheet:
    _ = labels.gettext
    summary, credit = summaries.of(release), CreditOptions.load(session)
    sections: dict[str, list[Block]] = {
        _("Overview"): [*_overview(release, summary, credit, labels)],
        _("Splits"): [*_splits(release, summary, labels)],
        _("Composition"): [*_hidden(summary, labels), *tables],
        _("Consent"): [*_consent(session, summary, labels)],
        _("Licence and terms"): [*_licence(release, summary, labels)],
        _("Limits"): [_limits(labels)],
        _("Baseline results"): [*_baselines(session, release, labels)],
    }
    if changes := summary.changes:
        heading = _("Changes since %(version)s", version=changes.version)
        sections[heading] = [*describing.comparison(summary, changes, labels)]
    year = release.published_on.year
    citation = citing.bibtex(credit.title, credit.publisher, release.version, release.revision, year)
    sections[_("Citation")] = [Code(citation)]
    return Datasheet(f"{credit.title} {release.version}", sections)


def _markdown(block: Block) -> str:
    match block:
        case Table():
            return f"### {markdown_text(block.title)}\n\n{to_markdown(block).rstrip()}"
        case Points(points):
            return "\n".join(f"- {markdown_text(point)}" for point in points)
        case Quotation(paragraphs):
            return "\n>\n".join(f"> {markdown_text(paragraph)}" for paragraph in paragraphs)
        case Code(source):
            return f"```\n{source}\n```"
        case str():
            return markdown_text(block)


def _overview(release: Release, summary: Summary, credit: CreditOptions, labels: Labels) -> Iterator[Block]:
    _ = labels.gettext
    yield _(
        "Arabic sentences read aloud, with their transcripts, for building and testing speech recognition. "
        "The audio is 16 kHz mono FLAC."
    )
    facts = {
        _("Publisher"): credit.publisher,
        _("Contact for researchers"): credit.contact,
        _("Published"): str(release.published_on),
        _("Revision"): str(release.revision),
        _("Countries"): describing.listed(summary.countries, labels),
        _("Recordings"): f"{summary.total.recordings:,}",
        _("Speakers"): f"{summary.total.speakers:,}",
        _("Hours"): f"{summary.total.seconds / 3600:,.2f}",
    }
    yield Points([f"{name}: {value}" for name, value in facts.items() if value])
    if release.revision:
        yield _("This revision leaves out the speakers who have withdrawn since it was first published.")


def _splits(release: Release, summary: Summary, labels: Labels) -> Iterator[Block]:
    _ = labels.gettext
    yield _(
        "No speaker is in two splits, and a speaker keeps their split in later releases. In each country, "
        "dev and test aim at equal durations of dialectal speech, or of accented speech where there is no "
        "other. The noise set holds recordings that reviewers rejected only as unclear."
    )
    if release.train_share:
        yield _(
            "Train aims at %(percent)s percent of the dialectal speech. "
            "None of its sentences is in dev or test.",
            percent=format(100 * release.train_share, "g"),
        )
    if cautions := list(describing.cautions(summary, labels)):
        yield Points(cautions)
    yield from describing.splits(summary, labels)
    if summary.exclusions:
        yield describing.exclusions(summary, labels)


def _hidden(summary: Summary, labels: Labels) -> Iterator[Block]:
    _ = labels.gettext
    if summary.hidden_dialects:
        yield _(
            "Age and gender are hidden for dialects with fewer than %(few)s speakers: %(names)s.",
            few=anonymity.MIN_SPEAKERS,
            names=describing.listed(summary.hidden_dialects, labels),
        )


def _consent(session: Session, summary: Summary, labels: Labels) -> Iterator[Block]:
    _ = labels.gettext
    yield _(
        "A speaker appears only as a random id, and may withdraw at any time. The release then gets a new "
        "revision without them, and a removal list tells those who hold a copy what to delete."
    )
    forms = select(ConsentForm).where(ConsentForm.version.in_(summary.consent_versions))
    for form in session.scalars(forms.order_by(ConsentForm.version)):
        yield _("Volunteers agreed to version %(version)s of the consent form:", version=form.version)
        text = form.text_ar if labels.language == "ar" else form.text_en
        yield Quotation([line for line in text.splitlines() if line.strip()])


def _licence(release: Release, summary: Summary, labels: Labels) -> Iterator[Block]:
    _ = labels.gettext
    yield _(
        "This release is under %(licence)s. Those who receive it accept these terms:", licence=release.licence
    )
    yield Points([_(term) for term in TERMS])
    rows: list[list[Cell]] = [
        [
            source.name,
            _("Sentences") if source.is_text else _("Recordings"),
            source.licence,
            source.recordings,
        ]
        for source in summary.sources
    ]
    if rows:
        yield Table(
            _("Material from elsewhere"), [_("Source"), _("Kind"), _("Licence"), _("Recordings")], rows
        )


def _limits(labels: Labels) -> Points:
    _ = labels.gettext
    return Points(
        [
            _("The speech is read, so it is slower and more even than conversation."),
            _("Most of it is calm and recorded in quiet, so it says little about emotion or noise."),
            _("Countries differ in their domains, which alone can make one country's speech easier."),
            _("Speakers chose to take part, and are no fair sample of a country, a gender or an age."),
            _("Speakers state their own dialect. An imported corpus has the one that the team gave it."),
            _("Dialects have no standard spelling, so a sound alternative spelling counts as an error."),
        ]
    )


def _baselines(session: Session, release: Release, labels: Labels) -> Iterator[Block]:
    _ = labels.gettext
    # Transcripts that were uploaded are someone's claim, and no baseline of the team's.
    entries = [entry for entry in leaderboard.ranking(session, release) if not entry.evaluation.uploaded]
    if not entries:
        yield _("No model had been evaluated when this datasheet was written.")
        return
    rows: list[list[Cell]] = [
        [each.model, naming.subset(labels, each.headline_group.subset), each.wer, each.cer, each.revision]
        for each in entries
    ]
    header = [_("Model"), _("Subset"), "WER", "CER", _("Revision")]
    yield Table(_("Error rates on test, in percent, as a mean over countries"), header, rows)
