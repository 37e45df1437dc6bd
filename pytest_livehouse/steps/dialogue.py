"""What is said, and what the gate stops: words match whatever their width, case or kana"""

from collections.abc import Iterator

import msgspec

from livehouse.core.events import Blocked, Event, Line, for_screen
from pytest_livehouse.context import ScenarioContext, expect, listed, mentions, words_of
from pytest_livehouse.gherkin.vocabulary import then


def _said(context: ScenarioContext, who: str = "") -> list[str]:
    return [words_of(line) for line in context.events(Line) if who in ("", line.character)]


@then("someone (says|has said) {texts}", "誰かが{texts}と言う")
def someone_says(context: ScenarioContext, texts: list[str]) -> None:
    says(context, "", texts)


@then("{who} (says|has said) {texts}", "{who}が{texts}と言う")
def says(context: ScenarioContext, who: str, texts: list[str]) -> None:
    said = _said(context, who)
    expect(mentions("\n".join(said), texts), f"a line with {' or '.join(texts)}", listed(said, "silence"))


@then("nobody (says|has said) {texts}", "誰も{texts}と言わない")
def nobody_says(context: ScenarioContext, texts: list[str]) -> None:
    said = [words for words in _said(context) if mentions(words, texts)]
    expect(not said, f"no line with {' or '.join(texts)}", listed(said))


@then("{people} (is|are) heard", "{people}の声がする")
def is_heard(context: ScenarioContext, people: list[str]) -> None:
    """A line, or one of the dog's sounds."""
    for who in people:
        expect(_said(context, who), f"something from {context.name_of(who)}", "silence")


@then("{people} (speaks|speak) in the {scene}", "{people}が{scene}で話す")
def speaks_in(context: ScenarioContext, people: list[str], scene: str) -> None:
    speakers = [line.character for line in context.events(Line) if line.kind == scene]
    expect(set(people) <= set(speakers), ", ".join(people), listed(speakers, "nobody"))


@then("someone talks in their sleep", "誰かが寝言を言う")
def sleep_talk(context: ScenarioContext) -> None:
    kinds = [line.kind for line in context.events(Line)]
    expect("sleep_talk" in kinds, "sleep_talk", listed(kinds, "silence"))


def strings_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):  # a key is never shown, and a mock viewer's is made of their name
        yield from strings_in([part for name, part in value.items() if not name.endswith(("key", "keys"))])
    elif isinstance(value, list | tuple):
        for part in value:
            yield from strings_in(part)


def aired(context: ScenarioContext) -> list[str]:
    """All the text that the screen has been sent."""
    sent = [context.house.state, *for_screen(context.events(Event, ever=True))]
    return list(set(strings_in(msgspec.to_builtins(sent))))


@then("{texts} never goes on air", "{texts}は一度も放送されない")
def never_airs(context: ScenarioContext, texts: list[str]) -> None:
    """In the whole scenario: no line, banner or credit that the screen is sent has it."""
    context.await_replies()
    found = [text for text in aired(context) if mentions(text, texts)]
    expect(not found, f"no {' or '.join(texts)}", listed(sorted(found)))


@then("the gate blocks a {blocked}", "ゲートが{blocked}を止める")
def gate_blocks(context: ScenarioContext, blocked: str) -> None:
    kinds = [event.what for event in context.events(Blocked)]
    expect(blocked in kinds, blocked, listed(kinds, "nothing was blocked"))


@then("the gate blocks nothing", "ゲートは何も止めない")
def gate_passes(context: ScenarioContext) -> None:
    blocks = [f"a {event.what}: {event.reason}" for event in context.events(Blocked)]
    expect(not blocks, "nothing", listed(blocks))
