"""Comments and viewers"""

from pathlib import Path

from msgspec.structs import replace

from livehouse.core.errors import BadInput, unknown
from livehouse.core.events import Heard, Line, Quote
from livehouse.core.inputs import Comment, Membership, Mute
from livehouse.mock import AUDIENCES
from pytest_livehouse.context import ScenarioContext, expect, expect_within, listed, mentions, words_of
from pytest_livehouse.gherkin.slots import COLUMNS, STRANGER, read_platform
from pytest_livehouse.gherkin.values import Bound
from pytest_livehouse.gherkin.vocabulary import then, when
from pytest_livehouse.reasons import why_no_reply
from pytest_livehouse.steps.languages import UNTOLD, are_alike, is_in, language_in, language_of


def rows_of(table: list[list[str]] | None, needed: str) -> list[dict[str, str]]:
    """A table of viewers' messages, each row by its columns' English names."""
    columns = {word: name for name, words in COLUMNS.items() for word in words.split()}
    headings, *rows = table or [[]]
    for heading in headings:
        if heading.lower() not in columns:
            raise unknown("column", heading, columns)
    names = [columns[heading.lower()] for heading in headings]
    if not rows or needed not in names or len(set(names)) < len(names):
        raise BadInput(f"this step needs a table with one `{needed}` column, and a row for each")
    return [dict(zip(names, cells, strict=True)) for cells in rows]


def _comment(context: ScenarioContext, viewer: str, text: str, platform: str | None) -> Comment:
    return context.house.platform.comment(message=text, **context.sender(viewer, platform))


@when("{viewer} comments {text}[ on {platform}]", "{viewer}が[{platform}で]{text}とコメントする")
def comments(context: ScenarioContext, viewer: str, text: str, platform: str | None = None) -> None:
    context.send(_comment(context, viewer, text, platform))


@when("these comments arrive", "次のコメントが届く")
def comments_arrive(context: ScenarioContext, datatable: list[list[str]] | None = None) -> None:
    """Columns: message (コメント) and, if you like, viewer (視聴者) and platform (プラットフォーム)."""
    comments = []
    for row in rows_of(datatable, "message"):
        if "amount" in row:
            raise BadInput("a comment has no amount. Write `these tips arrive`.")
        platform = read_platform(row["platform"], context.factory.show) if row.get("platform") else None
        comments.append(_comment(context, row.get("viewer") or STRANGER, row["message"], platform))
    context.send(*comments)


@when("{viewer} becomes a member", "{viewer}がメンバーになる")
def joins(context: ScenarioContext, viewer: str) -> None:
    model = _comment(context, viewer, "-", None)  # for its ids
    context.send(
        Membership(
            platform=model.platform, id=model.id, user_id=model.user_id, username=model.username, mock=True
        )
    )


@when("the operator mutes {viewer}", "運営が{viewer}をミュートする")
def mutes(context: ScenarioContext, viewer: str) -> None:
    message = context.latest_from(viewer)
    context.house.submit(Mute(message.platform, message.user_id))


@when("a {audience} audience is watching", "{audience}観客が見ている")
def audience_watches(context: ScenarioContext, audience: str) -> None:
    """From now on, generated viewers comment and tip."""
    context.house.invite(replace(AUDIENCES[audience], seed=context.world.seed))


@when("the script {text} plays", "台本{text}を再生する")
def script_plays(context: ScenarioContext, text: str) -> None:
    """A *.mock.json file, from the feature file's folder, or a shipped example's name."""
    from livehouse.scripts import load_script, play_script

    factory = context.factory
    path = factory.request.path.parent / text if Path(text).suffix else text
    script = load_script(path, factory.show, factory.snapshot_folders)
    if script.snapshot and script.snapshot != factory.plan.snapshot:
        context.plan.snapshot = script.snapshot
    play_script(script, context.house)


def replies(context: ScenarioContext) -> list[tuple[Quote, Line]]:
    context.await_replies()
    return [(line.comment, line) for line in context.events(Line) if line.comment]


@then("{bound} (comment is|comments are) answered[ in {language}]", "[{language}の]返事は{bound}")
def answered(context: ScenarioContext, bound: Bound, language: str = "") -> None:
    expect_within(bound, sum(is_in(line, language) for _, line in replies(context)))


@then("every reply is in its comment's language", "返事はどれもコメントと同じ言語")
def replies_match(context: ScenarioContext) -> None:
    expect_their_languages([line for _, line in replies(context)])


def expect_their_languages(lines: list[Line]) -> None:
    expect(lines, "some replies", "none")
    for line in lines:
        text = line.comment.text if line.comment else ""
        asked = language_in(text)
        holds = not asked or are_alike(asked, language_of(line), text if asked == UNTOLD else words_of(line))
        expect(holds, f"a reply to {text!r} in its language", words_of(line))


@then("not every comment is answered", "返事のないコメントもある")
def not_all_answered(context: ScenarioContext) -> None:
    heard = {event.comment.key for event in context.events(Heard)}
    expect(
        heard - {quote.key for quote, _ in replies(context)},
        "one with no reply",
        f"{len(heard)}, all answered",
    )


def replies_to(context: ScenarioContext, viewer: str) -> list[Line]:
    sender = context.latest_from(viewer).viewer_key
    keys = {message.key for message in context.sent if message.viewer_key == sender}
    if keys <= {one.key for one in context.marks.get("unsent", ())}:
        raise BadInput(f"{context.latest_from(viewer).username} has sent nothing to be answered")
    return [line for quote, line in replies(context) if quote.key in keys]


def why_unanswered(context: ScenarioContext) -> str:
    told = listed(
        (f"a {line.kind} to {quote.name}: {words_of(line)}" for quote, line in replies(context)), "no replies"
    )
    return "; ".join([told, *why_no_reply(context)])


@then("{viewer} gets a reply[ in {language}]", "{viewer}に[{language}で]返事がある")
def gets_reply(context: ScenarioContext, viewer: str, language: str = "") -> None:
    """If no time has passed since the comment, it is waited for: in every check of replies."""
    fitting = [line for line in replies_to(context, viewer) if is_in(line, language)]
    expect(fitting, f"a reply{language and f' in {language}'}", why_unanswered(context))


@then("{viewer} gets no reply", "{viewer}に返事は(ない|無い)")
def gets_no_reply(context: ScenarioContext, viewer: str) -> None:
    expect(not replies_to(context, viewer), "no reply", listed(map(words_of, replies_to(context, viewer))))


@then("{viewer} is greeted", "{viewer}はあいさつされる")
def greeted(context: ScenarioContext, viewer: str) -> None:
    """As a newcomer."""
    expect(
        any(line.kind == "greeting" for line in replies_to(context, viewer)),
        "a greeting",
        why_unanswered(context),
    )


@then("{viewer} is recognised as the giver of {item}", "{viewer}は{item}をくれた人だと気づかれる")
def recognised(context: ScenarioContext, viewer: str, item: str) -> None:
    """The reply to them names the item."""
    name, said = context.factory.show.items[item].name, list(map(words_of, replies_to(context, viewer)))
    named = mentions("\n".join(said), (name.ja, name.en))
    expect(named, f"a reply that names the {name.en}", listed(said, "no reply"))
