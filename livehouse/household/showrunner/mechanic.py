"""Today's topic, a cue or an exact line, a happening, a vote and a notice."""

from msgspec import Struct

from livehouse.core.clock import MINUTE_MS
from livehouse.core.errors import BadField, unknown
from livehouse.core.inputs import ClearScreen
from livehouse.core.said import Said
from livehouse.core.show import Text
from livehouse.core.signals import DayStarted
from livehouse.core.view import Panel, PanelRow
from livehouse.core.world import Pending, World
from livehouse.engine import Mechanic, Step, on, timer
from livehouse.household import happenings, speech
from livehouse.household.showrunner.cue import CueMissed, CueRequest, put_on_air
from livehouse.household.showrunner.orders import (
    AskChat,
    GiveCue,
    PostNotice,
    SayLine,
    SetTopic,
    StartHappening,
)
from livehouse.household.votes.mechanic import put_to_vote, require_room_for_a_vote
from livehouse.household.votes.questions import MOST_OPTIONS, Ballot, Option
from livehouse.rules.text import quoted

PANEL_CHARS, LINE_CHARS, TITLE_CHARS, OPTION_CHARS = 60, 200, 40, 24
_LONGEST_NOTICE_MINUTES = 24 * 60
_FRESH_MS = 30_000


class Showrunner(Mechanic):
    retry = True
    requests = (CueRequest(),)

    class State(Struct, omit_defaults=True):
        topic: Text | None = None
        missed_cue: str = ""  # for the operator to see, until their next one

    @on(SetTopic)
    def set_topic(self, step: Step, state: State, order: SetTopic) -> None:
        state.topic = topic = _words(step, order.ja, order.en, PANEL_CHARS)
        if topic and (awake := speech.awake(step)) and not step.world.paused:
            who = step.dice("topic").pick(awake)
            if said := speech.authored(step, who, "todays_topic", item=_in_both(topic)):
                put_on_air(step, who, [said], "rules", "happy")

    @on(DayStarted)
    def drop_topic(self, step: Step, state: State, _: DayStarted) -> None:
        state.topic, state.missed_cue = None, ""

    @on(GiveCue)
    def give_cue(self, step: Step, state: State, order: GiveCue) -> None:
        _require_speaker(step, order.character)
        if not (text := _checked(step, "text", order.text, LINE_CHARS)):
            raise BadField("text", "is needed", "入力してください")
        if any(one.kind == CueRequest.name and one.subject == order.character for one in _asked(step)):
            raise BadField("character", "is still taking the last cue", "前の指示に応えている途中です")
        step.asks.append(Pending(CueRequest.name, order.character, step.world.seq, topic=text))
        state.missed_cue = ""

    @on(CueMissed)
    def note_missed_cue(self, step: Step, state: State, missed: CueMissed) -> None:
        state.missed_cue = missed.text

    @on(SayLine)
    def say_line(self, step: Step, _: State, order: SayLine) -> None:
        _require_speaker(step, order.character)
        if not (line := _words(step, order.ja, order.en, LINE_CHARS)):
            raise BadField("ja", "is needed, or else the English", "日本語か英語を入力してください")
        put_on_air(step, order.character, [Said(line.ja, line.en)], "rules")

    @on(StartHappening)
    def start_happening(self, step: Step, _: State, order: StartHappening) -> None:
        _require_running(step, "happening")
        if step.world.humans_asleep:
            raise BadField("happening", "must wait until someone is up", "みんな寝ています")
        happenings.happen(step, order.happening)

    @on(AskChat)
    def ask_chat(self, step: Step, _: State, order: AskChat) -> None:
        if not (title := _words(step, order.title.ja, order.title.en, TITLE_CHARS, "title")):
            raise BadField("title", "is needed", "入力してください")
        names = [_words(step, one.ja, one.en, OPTION_CHARS, "options") for one in order.options]
        options = {
            str(number): Option(_in_both(name)) for number, name in enumerate(dict.fromkeys(names), 1) if name
        }
        if not 2 <= len(options) == len(names) <= MOST_OPTIONS:
            raise BadField(
                "options",
                f"must be 2 to {MOST_OPTIONS} different ones",
                f"異なるものを2〜{MOST_OPTIONS}個にしてください",
            )
        require_room_for_a_vote(step)
        put_to_vote(step, Ballot("own", _in_both(title), options))

    def prompt(self, step: Step, state: State, who: str) -> str | None:
        if state.topic and who in step.show.humans:
            topic = quoted(state.topic.en or state.topic.ja)
            return f"Today's topic is {topic}. Come back to it now and then, and ask viewers about it."
        return None

    def panel(self, world: World, state: State) -> Panel | None:
        if not state.topic:
            return None
        return Panel(Text("今日のお題", "Today's topic"), [PanelRow(state.topic, picture="fx.chat")])


class Notices(Mechanic):
    retry = True

    class State(Struct, omit_defaults=True):
        text: Text | None = None
        fresh: bool = False

    @on(PostNotice)
    def post(self, step: Step, state: State, order: PostNotice) -> None:
        if not 1 <= order.minutes <= _LONGEST_NOTICE_MINUTES:
            most = f"{_LONGEST_NOTICE_MINUTES:,}"
            raise BadField("minutes", f"must be from 1 to {most}", f"1〜{most} にしてください")
        state.text, state.fresh = _words(step, order.ja, order.en, PANEL_CHARS), True
        step.set_timer(self.settle, _FRESH_MS)
        step.set_timer(self.take_down, order.minutes * MINUTE_MS)

    @on(ClearScreen)
    def clear(self, step: Step, state: State, _: ClearScreen) -> None:
        self.take_down(step, state)

    @timer
    def settle(self, step: Step, state: State) -> None:
        state.fresh = False

    @timer
    def take_down(self, step: Step, state: State) -> None:
        state.text = None

    def panel(self, world: World, state: State) -> Panel | None:
        if not state.text:
            return None
        return Panel(
            Text("お知らせ", "Notice"), [PanelRow(state.text, picture="play.megaphone")], state.fresh
        )


def _asked(step: Step) -> list[Pending]:
    return [*step.world.pending.values(), *step.asks]


def _require_running(step: Step, field: str) -> None:
    if step.world.paused:
        raise BadField(field, "must wait: the house is paused", "一時停止中です。再開してください")


def _require_speaker(step: Step, who: str) -> None:
    if who not in step.show.humans:
        raise unknown("speaker", who, step.show.humans)
    _require_running(step, "character")


def _checked(step: Step, field: str, text: str, most_chars: int) -> str:
    """The operator is told of what would be cut or blocked, where a viewer's words would just go."""
    if len(text.strip()) > most_chars:
        raise BadField(
            field, f"must be {most_chars} characters at most", f"{most_chars}文字以内にしてください"
        )
    shown, reason = step.compiled.screen(text, most_chars)
    if reason:
        raise BadField(field, f"is blocked by the gate ({reason})", f"ゲートにブロックされました（{reason}）")
    return shown


def _words(step: Step, ja: str, en: str, most_chars: int, field: str = "") -> Text | None:
    text = Text(_checked(step, field or "ja", ja, most_chars), _checked(step, field or "en", en, most_chars))
    return text if text.ja or text.en else None


def _in_both(text: Text) -> Text:
    return Text(text.ja or text.en, text.en or text.ja)
