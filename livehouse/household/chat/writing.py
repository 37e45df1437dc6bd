"""The words of an answer: what the model is asked, and what the rules say in its place."""

from collections.abc import Sequence
from itertools import accumulate, product
from operator import attrgetter

from livehouse.core.dice import Dice
from livehouse.core.show import Text
from livehouse.core.world import Waiting
from livehouse.engine import Step
from livehouse.engine.viewers import COMMENT_CHARS
from livehouse.household import prompting
from livehouse.household.chat import room
from livehouse.household.chat.selection import Exchange, Thread
from livehouse.household.chat.topics import CONSOLING, SOLEMN, topic_of
from livehouse.household.replies import DialogueLine, NoteKind, Talk, TalkAnswer, TalkNote
from livehouse.household.signals import Briefing
from livehouse.rules.compiled import CompiledShow
from livehouse.rules.lines import ANYONE, authored_line
from livehouse.rules.text import quoted

MAX_PROMPT_CHARS = 5900  # with the system prompt
BRIEFING_CHARS = 700
_COMMENTS_CHARS = 1500
_ROW_CHARS = 100  # besides the name and the words
_TRANSCRIPT_CHARS = 900
_MEMORABLE_CHARS = {"ja": 14, "en": 30}
_NEWS_TOPICS = {*SOLEMN, "big_day", "good_news"} - {CONSOLING}
_NOTED_ANSWERS: dict[str, NoteKind] = {"request": "promised", "naming": "named"}
_is_newcomer = attrgetter("newcomer")


class TalkContext(prompting.RequestContext, frozen=True, kw_only=True):
    threads: tuple[Thread, ...]  # "c1" is the first
    speakers: tuple[str, ...]  # who suits each
    awake: tuple[str, ...]
    doing: dict[str, Text]
    quarrel: tuple[str, ...]
    solemn: bool
    recent_lines: frozenset[str]
    earlier: tuple[Exchange, ...]
    left_off: dict[str, str]  # by viewer, the topic of what was noted of them on an earlier day
    projects: dict[str, dict[str, Text]]  # each human's, as blanks


def prompt(step: Step, context: TalkContext) -> str:
    comments = [thread[-1] for thread in context.threads]
    rows = [
        _row(step.compiled, number, thread, who)
        for number, (thread, who) in enumerate(zip(context.threads, context.speakers, strict=True), 1)
    ]
    words = [one.quote.text for thread in context.threads for one in thread]
    recalled = prompting.memories(step, context.house_ms, words, [one[0] for one in context.threads])
    owned = f"\n{prompting.household(step)}"  # last, so that it is the first to make room
    return fitted(
        step,
        "talk",
        notes=recalled + briefing(step, "talk", comments) + _out_of_view(step, context) + owned,
        comments="\n".join(rows),
        brief=_brief(step, context),
    )


def fitted(step: Step, name: str, **parts: str) -> str:
    """The prompt `name`, with as much of the conversation as there is room for."""
    compiled, asleep = step.compiled, step.world.humans_asleep
    night = f"\n{compiled.prompt('night')().strip()}" if asleep else ""
    parts["situation"], parts["room"] = prompting.situation(step), room.mood(step) + night
    spare = MAX_PROMPT_CHARS - len(compiled.system_prompt("")) - len(step.show.prompts[name])
    if (spare := spare - sum(map(len, parts.values()))) < 0:
        notes = parts["notes"][:spare].rpartition("\n")[0]
        parts["notes"], spare = notes, 0
    parts["conversation"] = room.transcript(step, min(spare, _TRANSCRIPT_CHARS))[0]
    return compiled.prompt(name)(**parts)


def briefing(step: Step, kind: str, comments: Sequence[Waiting] = ()) -> str:
    """What other mechanics add. A line that does not fit is left out whole."""
    signal, text = Briefing(kind, list(comments), []), ""
    step.notify(signal)
    for line in signal.lines:
        if len(text) + len(line) < BRIEFING_CHARS:
            text += f"\n{line}"
    return text


def _out_of_view(step: Step, context: TalkContext) -> str:
    """In a busy room, a viewer's last turn has left the conversation before their next."""
    last, text, in_view = {one.viewer_key: one for one in context.earlier if one.text}, "", None
    for number, thread in enumerate(context.threads, 1):
        if not (one := last.get(thread[0].viewer_key)):
            continue
        in_view = in_view or room.everyone_in(room.transcript(step, _TRANSCRIPT_CHARS)[1])
        if one.viewer_key not in in_view.viewer_keys:
            text += f"\nEarlier c{number} said {quoted(one.text)}; {one.character}: {quoted(one.reply)}"
    return text


def _row(compiled: CompiledShow, number: int, thread: Thread, who: str) -> str:
    last, new = thread[-1], is_new(thread)
    name, lang = compiled.called(last.quote.name), last.quote.lang
    facts = {"id": f"c{number}", "name": name, "lang": lang, "text": joined(thread), "for": who}
    if thread[0].first_today and not new:
        facts["first_today"] = "yes"
    if new or last.regular:
        facts["is"] = "new here" if new else "a regular"
    if last.gave and thread[0].first_today:
        facts["once_gave_you"] = compiled.item_name(last.gave).en
    return quoted(facts)


def fitting(threads: list[Thread]) -> list[Thread]:
    """As many as a prompt has room for. None is cut short, since what airs must have been judged."""
    sizes = accumulate(_ROW_CHARS + len(quoted([one[-1].quote.name, joined(one)])) for one in threads)
    return threads[: max(1, sum(size <= _COMMENTS_CHARS for size in sizes))]


def joined(thread: Thread) -> str:
    """What the model judges is just what the screen quotes. Long ones share the room of one comment."""
    if len(thread) == 1:
        return thread[0].quote.text
    texts = [one.quote.text for one in thread]
    if sum(map(len, texts)) > COMMENT_CHARS:
        share = COMMENT_CHARS // len(texts)
        texts = [text if len(text) <= share else f"{text[:share]}…" for text in texts]
    return " / ".join(texts)


def longest(thread: Thread) -> Waiting:
    return thread[0] if len(thread) == 1 else max(thread, key=lambda one: len(one.quote.text))


def is_new(thread: Thread) -> bool:
    return any(map(_is_newcomer, thread))


def _brief(step: Step, context: TalkContext) -> str:
    if not step.options.brief:
        return ""
    spoken_to, facts = {one.viewer_key for one in context.earlier}, []
    for number, (thread, who) in enumerate(zip(context.threads, context.speakers, strict=True), 1):
        facts.append(f"{who} is {context.doing[who].en} in the {step.world.characters[who].room}.")
        if thread[0].viewer_key in spoken_to:
            facts.append(f"c{number} follows on from an earlier talk.")
        elif is_new(thread):
            facts.append(f"c{number} knows nothing about you yet.")
    return "\n" + step.compiled.prompt("brief")(brief=" ".join(dict.fromkeys(facts))).rstrip()


def listing(step: Step, comments: Sequence[Waiting]) -> str:
    """For a decision: what chat has said in the last cycle."""
    rows = [
        quoted({"id": f"c{n}", "name": step.compiled.called(one.quote.name), "text": one.quote.text})
        for n, one in enumerate(comments, 1)
    ]
    return step.compiled.prompt("comments")(chats="", comments="\n".join(rows)).rstrip()


def fallback(context: TalkContext) -> Talk:
    """Its verdicts count only when a mock gives them."""
    dice = Dice(context.seed, "talk", context.number)
    answers, notes, said = [], [], set(context.recent_lines)
    for number, (thread, who) in enumerate(zip(context.threads, context.speakers, strict=True), 1):
        text = authored_answer(context, thread, who, dice, said)
        topic = topic_of(context.compiled, thread)
        emotion = "worried" if topic in SOLEMN else "neutral" if context.solemn else "happy"
        answers.append(TalkAnswer(to=f"c{number}", verdict="ok", speaker=who, emotion=emotion, text=text))
        told = longest(thread).quote
        is_news = topic in _NEWS_TOPICS or len(told.text) >= _MEMORABLE_CHARS[told.lang]
        if topic in _NOTED_ANSWERS and who in context.awake and not context.solemn:
            noted = told.text if topic == "request" else text.replace(context.compiled.called(told.name), "…")
            notes.append(TalkNote(about=f"c{number}", kind=_NOTED_ANSWERS[topic], text=noted))
        elif is_news and not told.text.endswith(("?", "？")):
            notes.append(TalkNote(about=f"c{number}", kind="told", text=told.text))
    return Talk(answers=tuple(answers), chime_in=_chime(context, dice), notes=tuple(notes))


def authored_answer(context: TalkContext, thread: Thread, who: str, dice: Dice, said: set[str]) -> str:
    """A line that is not in `said`, if the pool has one. It is added to those."""
    compiled, last, text = context.compiled, thread[-1], ""
    blanks = {"viewer": compiled.address(last.quote.name), "action": context.doing[who]}
    if last.gave:
        blanks["item"] = compiled.item_name(last.gave)
    if (topic := topic_of(compiled, thread)) == "project":
        blanks |= context.projects.get(who, {})
    pools, number = _pools(context, thread, who, topic), dice.below(1000)
    for pool, offset in product(pools, range(4)):
        line = authored_line(compiled.show, who, pool, number + offset, (), **blanks)
        if (text := line.ja if last.quote.lang == "ja" else line.en) not in said:
            break
    said.add(text)
    return text


def _pools(context: TalkContext, thread: Thread, who: str, topic: str) -> tuple[str, str]:
    """The one that suits it, and one for when all of that has just been said."""
    last = thread[-1]
    if who not in context.awake:
        return f"drowsy.{topic}" if topic else "drowsy", "drowsy"
    if topic in SOLEMN:
        return f"reply.{topic}", "reply.grief"
    if context.solemn:
        return "reply.solemn", "reply.solemn"
    if who in context.quarrel and not topic:
        return "reply.quarrel", "reply"
    if (earlier := context.left_off.get(last.viewer_key)) is not None:
        if topic == "good_news" and earlier in ("big_day", "studying"):
            return "follow_up.came_good", "reply.good_news"
        if thread[0].first_today and topic in ("", "hello", "good_morning") and (earlier or not last.gave):
            return f"follow_up.{earlier}", "reply"
    if last.gave and thread[0].first_today:
        return "reply.giver", "reply"
    if topic == "project" and who not in context.projects:
        return "reply.doing", "reply"
    if is_new(thread) and "?" not in last.folded:
        lines = context.compiled.show.lines
        if topic == "hello" or all(f"reply.{topic}" not in lines.get(one, {}) for one in (who, ANYONE)):
            return "greeting", "reply"
    if topic:
        return f"reply.{topic}", "reply"
    if "?" in last.folded:
        return "reply.question", "reply"
    return "reply.regular" if last.regular and thread[0].first_today else "reply", "reply"


def _chime(context: TalkContext, dice: Dice) -> tuple[DialogueLine, ...]:
    topic, first = topic_of(context.compiled, context.threads[-1]), context.speakers[-1]
    others = [who for who in context.awake if who != first and who not in context.quarrel]
    if not (others and topic) or len(context.threads) > 2 or dice.one_in(2):
        return ()
    if context.solemn and topic not in SOLEMN:
        return ()
    who = dice.pick(others)
    said = authored_line(context.compiled.show, who, f"chime.{topic}", dice.below(1000), context.recent_lines)
    if not said.ja or said.ja in context.recent_lines:
        return ()
    emotion = "worried" if topic in SOLEMN else "happy"
    return (DialogueLine(speaker=who, emotion=emotion, ja=said.ja, en=said.en),)
