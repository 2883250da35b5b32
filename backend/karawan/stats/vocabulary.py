"""What a corpus says: the richness of its words, and how alike its dialects are."""

from collections.abc import Mapping

from karawan.errors import N_
from karawan.releases.labels import Labels
from karawan.reporting.charts import Bars, Heatmap, Series
from karawan.reporting.exhibits import Exhibit
from karawan.reporting.tables import Cell, Table
from karawan.stats.cache import Cached
from karawan.stats.measures import meaning, words
from karawan.stats.measures.similarity import Similarity
from karawan.stats.semantics import Semantics
from karawan.stats.summary import Lexicon
from karawan.taxonomy.models import Variety

_FORMAL = {Variety.MSA.value: N_("Standard Arabic"), Variety.CLASSICAL.value: N_("Classical Arabic")}


def richness(lexicon: Lexicon, labels: Labels) -> Exhibit:
    """The paper's Table 8."""
    _ = labels.gettext
    title = _("Lexical diversity")
    sampled = _("Ratio in %(tokens)s tokens", tokens=words.SAMPLE_TOKENS)
    names = labels.named(lexicon.richness) | {code: _(name) for code, name in _FORMAL.items()}
    texts = {name: lexicon.richness[code] for code, name in names.items() if code in lexicon.richness}
    header = [_("Text"), _("Sentences"), _("Tokens"), _("Vocabulary")]
    header += [_("Type-token ratio"), _("Hapax proportion"), sampled]
    rows: list[list[Cell]] = [
        [
            name,
            each.sentences,
            each.tokens,
            each.vocabulary,
            each.ratio,
            each.hapax_proportion,
            each.sample_ratio,
        ]
        for name, each in texts.items()
    ]
    series = [
        Series(_("Type-token ratio"), [each.ratio for each in texts.values()]),
        Series(sampled, [each.sample_ratio for each in texts.values()]),
    ]
    note = _(
        "The type-token ratio and the hapax proportion fall as a text grows. The ratio in a random sample "
        "of %(tokens)s tokens does not, so compare countries by that.",
        tokens=words.SAMPLE_TOKENS,
    )
    chart = Bars(title, list(texts), [each for each in series if any(each.values)], decimals=2)
    return Exhibit("lexical-diversity", Table(title, header, rows, decimals=3), chart, note)


def distinctive_words(lexicon: Lexicon, labels: Labels) -> Exhibit:
    _ = labels.gettext
    header = [
        _("Country"),
        _("Sub-dialect"),
        _("Most distinctive"),
        _("Vocabulary"),
        _("In no other sub-dialect"),
    ]
    rows: list[list[Cell]] = [
        [
            labels.country_of(each.dialect),
            labels.dialect(each.dialect),
            "، ".join(each.most_typical),
            each.vocabulary,
            each.exclusive,
        ]
        for each in lexicon.distinctions
    ]
    note = _("Words that a sub-dialect uses far more often than the others of its country.")
    return Exhibit(
        "distinctive-words", Table(_("Distinctive words of sub-dialects"), header, rows), note=note
    )


def shared_words(lexicon: Lexicon, labels: Labels) -> Exhibit:
    _ = labels.gettext
    title = _("Words that sub-dialects share")
    header = [_("Country"), _("Sub-dialects"), _("Commonest"), _("Shared words"), _("Percent")]
    pairs = [f"{labels.dialect(each.one)} + {labels.dialect(each.other)}" for each in lexicon.overlaps]
    percents = [100 * each.shared / each.either for each in lexicon.overlaps]
    rows: list[list[Cell]] = [
        [labels.country_of(each.one), pair, "، ".join(each.commonest), each.shared, percent]
        for each, pair, percent in zip(lexicon.overlaps, pairs, percents, strict=True)
    ]
    chart = Bars(title, pairs, [Series(title, percents)], _("Percent of their joint vocabulary"))
    note = _("A sentence belongs to the sub-dialect of each speaker who read it.")
    return Exhibit("shared-words", Table(title, header, rows), chart, note)


def samples(chosen: Mapping[str, str], texts: Mapping[str, str], labels: Labels) -> Exhibit:
    """The paper's Table 6, without its translations."""
    _ = labels.gettext
    rows = [
        [name, texts[chosen[code]]] for code, name in labels.named(chosen).items() if chosen[code] in texts
    ]
    table = Table(_("Sample sentences"), [_("Dialect"), _("Text")], rows)
    return Exhibit("samples", table, note=_("Each dialect's sentence of median length."))


def lexical_similarity(lexicon: Lexicon, labels: Labels) -> Exhibit:
    """The paper's Figure 8."""
    _ = labels.gettext
    note = _(
        "The cosine between countries' TF-IDF vectors, over the %(terms)s terms of highest variance. "
        "It needs dialectal sentences from two countries.",
        terms=words.TOP_TERMS,
    )
    return _matrix("lexical-similarity", _("Lexical similarity"), lexicon.similarity, note, labels)


def semantic_similarity(cached: Cached[Semantics], labels: Labels) -> Exhibit:
    """The paper's Figure 9. One that is out of date has its day in its title and in its files' names."""
    _ = labels.gettext
    name, title, semantics = "semantic-similarity", _("Semantic similarity"), cached.result
    if cached.computed_at and not cached.is_current:
        day = cached.computed_at.date().isoformat()
        name, title = f"{name}-{day}", f"{title} ({day})"
    similarity = semantics.comparison.similarity if semantics else {}
    note = _(
        "It compares the countries that have at least %(least)s dialectal sentences, and needs two of them.",
        least=meaning.MIN_SENTENCES,
    )
    if semantics and similarity:
        method = _(
            "The cosine between the mean embeddings of %(sample)s sentences from each country, "
            "averaged over %(seeds)s draws. Model: %(model)s.",
            sample=semantics.comparison.sample,
            seeds=len(meaning.SEEDS),
            model=semantics.model,
        )
        note = f"{method} {note}"
    return _matrix(name, title, similarity, note, labels)


def _matrix(name: str, title: str, similarity: Similarity, note: str, labels: Labels) -> Exhibit:
    countries = labels.named(similarity)
    names = list(countries.values())
    rows: list[list[Cell]] = [
        [country, *(similarity[one][other] for other in countries)] for one, country in countries.items()
    ]
    # A country's likeness to itself would take up the dark end of the colours, and says nothing.
    cells = [[None if one == other else similarity[one][other] for other in countries] for one in countries]
    table = Table(title, [labels.gettext("Country"), *names], rows, decimals=2)
    return Exhibit(name, table, Heatmap(title, names, names, cells, decimals=2), note)
