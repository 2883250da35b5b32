"""The commands of `karawan prompts` that use the tagging model."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from karawan.cli.shared import AsJson, campaign, finish, print_json, print_table, progress, say
from karawan.errors import Unavailable

if TYPE_CHECKING:
    from karawan.tagging.tagger import Estimate

commands = typer.Typer()

Column = Annotated[str | None, typer.Option(metavar="NAME", help="The column that holds the sentences.")]
Yes = Annotated[bool, typer.Option("--yes", help="Go ahead without asking, after the estimate.")]
TokenCap = Annotated[
    int | None, typer.Option(min=1, max=10**10, help="In place of the campaign's token cap.")
]


@commands.command()
def tag(yes: Yes = False, token_cap: TokenCap = None) -> None:
    """Tag the prompts that have no domain, after showing what that would cost."""
    from karawan.tagging import runs, service
    from karawan.tagging.models import TaggingRun
    from karawan.tagging.settings import TaggingSettings

    settings = TaggingSettings.load()
    service.require_on(settings)
    with campaign() as context:
        with context.transaction() as session:
            count, estimate = runs.estimate(session, None, settings)
        _agree(estimate, settings.tagging_model, yes)
        with context.transaction() as session:
            run = runs.unfinished(session, None) or runs.start(session, None, settings, token_cap)
        if run.job_id:
            finish(context, run.job_id)
        with context.transaction() as session:
            run = session.get_one(TaggingRun, run.id)
            left = runs.count_untagged(session, None, settings.tagging_model)
    typer.echo(f"Tagged {count - left} prompts with {run.tokens_used} tokens. {left} are left.")
    if run.reached_cap:
        say(f"Stopped at the cap of {run.token_cap:,} tokens. Run it again to go on.")


@commands.command()
def score_tagger(
    file: Annotated[Path, typer.Argument(help="A table with a text and its domain in each row.")],
    label_column: Annotated[str, typer.Option(metavar="NAME")] = "label",
    column: Column = None,
    yes: Yes = False,
    token_cap: TokenCap = None,
    as_json: AsJson = False,
) -> None:
    """Score the tagging model on a labelled file. No prompt is changed."""
    from karawan.tagging import scoring, service, tagger
    from karawan.tagging.options import TaggingOptions
    from karawan.tagging.settings import TaggingSettings

    settings = TaggingSettings.load()
    service.require_on(settings)
    with campaign() as context:
        with context.transaction() as session:
            labels = scoring.labelled(session, file, label_column, column)
            asked = tagger.questions(session, settings, labels)
            cap = token_cap or TaggingOptions.load(session).token_cap
        _agree(tagger.estimate(asked), settings.tagging_model, yes)
        with progress() as bars:
            bar = bars.add_task("Tagging", total=len(asked))
            if not tagger.ask_all(context, settings, asked, cap, lambda *_reply: bars.advance(bar)):
                raise Unavailable("Stopped at the token cap. The answers so far are kept for the next run.")
        with context.transaction() as session:
            score = scoring.score(labels, tagger.stored(session, settings.tagging_model, labels))
    if as_json:
        print_json(score)
        return
    typer.echo(
        f"{score.texts} texts, {score.unanswered} unanswered: "
        f"accuracy {score.accuracy:.1f}%, macro F1 {score.macro_f1:.1f}%"
    )
    domains = [(each.domain, each.labelled, each.precision, each.recall, each.f1) for each in score.domains]
    print_table(["domain", "labelled", "precision", "recall", "F1"], domains)
    bands = [(f"{each.low}–{each.high}", each.checked, each.percent) for each in score.bands if each.checked]
    print_table(["confidence", "texts", "accuracy"], bands)


def _agree(estimate: "Estimate", model: str, yes: bool) -> None:
    say(
        f"{estimate.texts:,} texts would go to {model} in {estimate.requests:,} requests, "
        f"for about {estimate.tokens:,} tokens."
    )
    if estimate.texts and not yes:
        typer.confirm("Go ahead?", abort=True, err=True)
