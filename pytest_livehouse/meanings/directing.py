"""What the model writes, and its verdicts"""

from typing import Any

import msgspec
from msgspec.structs import replace

from livehouse.core.calls import LLM, Reply, Request
from livehouse.core.errors import BadInput
from livehouse.core.events import Cleared, Line
from livehouse.rules.text import language
from pytest_livehouse.context import ScenarioContext, expect, listed, mentions, words_of
from pytest_livehouse.gherkin.slots import SAME_VIEWER, STRANGER
from pytest_livehouse.grammar.meaning import checks, does
from pytest_livehouse.meanings import samples
from pytest_livehouse.steps import llm


class _Editor:
    """Changes the first reply that it can, and leaves the rest as the mock wrote them."""

    def __init__(self, context: ScenarioContext) -> None:
        self._llm: LLM = context.script.otherwise
        self.name, self.mock, self.is_met = self._llm.name, self._llm.mock, False
        context.script.otherwise = self
        context.marks.setdefault("edits", []).append(self)

    def complete(self, request: Request) -> Reply:
        reply = self._llm.complete(request)
        if self.is_met or reply.fault:
            return reply
        self.is_met = self._edit(request, fields := msgspec.json.decode(reply.text))
        return replace(reply, text=msgspec.json.encode(fields).decode())

    def _edit(self, request: Request, fields: dict[str, Any]) -> bool:
        raise NotImplementedError


class _Judge(_Editor):
    def __init__(self, context: ScenarioContext, name: str, verdict: str) -> None:
        super().__init__(context)
        self._name, self._verdict = name, verdict

    def _edit(self, request: Request, fields: dict[str, Any]) -> bool:
        if request.kind not in ("talk", "thanks"):
            return False
        facts, is_talk = request.context, request.kind == "talk"
        names = [one[0].quote.name for one in facts.threads] if is_talk else [one.name for one in facts.gifts]
        at = next((at for at, name in enumerate(names) if self._name in ("", name)), None)
        if at is not None and is_talk:
            fields["answers"][at]["verdict"] = self._verdict
        elif at is not None:
            fields["verdicts"] = [self._verdict if n == at else "ok" for n in range(len(names))]
        return at is not None


class _Writer(_Editor):
    def __init__(
        self, context: ScenarioContext, who: str, kinds: tuple[str, ...], said: dict[str, str]
    ) -> None:
        super().__init__(context)
        self._humans = (who,) if who else context.factory.show.humans
        self._kinds, self._said = kinds, said
        self.text, self.since_seq = "", context.world.seq

    def _edit(self, request: Request, fields: dict[str, Any]) -> bool:
        if request.kind not in self._kinds:
            return False
        if request.kind == "talk":
            lang = request.context.threads[0][-1].quote.lang
            fields["answers"][0] |= {"text": self._said[lang], "speaker": self._humans[0]}
        elif request.kind == "thanks":
            fields[self._humans[0]] = self._said
        else:  # all rest, since someone who is drawn into a talk does not say their line
            fields |= {"action": "rest", "location": "", "target": ""}
            if request.character not in self._humans:
                return False
            fields["dialogue"] = self._said
        return True


@does(
    "verdict [llm viewer someone name comment words tip abuse block text not reply thank say sized mark "
    "called];"
    "llm block|abuse viewer|name|comment|words|tip [viewer name comment words tip block abuse sized mark "
    "say]",
    "the model flags Mika's name",
    "モデルがみかのコメントを不適切と判定する",
)
def judge(context: ScenarioContext, viewer: str = "", name: bool = False, **how: Any) -> None:
    """Of that viewer, or of the next. With no verdict, the model is down."""
    verdict, negated = how.get("verdict"), "not" in how
    is_bad = verdict == "fail" or bool(how.keys() & {"abuse", "block"})
    if negated and not is_bad and verdict is True:
        return llm.keeps_failing(context, "unavailable")
    if verdict is True and not is_bad:
        return  # as the mock does anyway
    if is_bad != negated:
        whose = (
            context.latest_from(viewer).username if viewer == SAME_VIEWER else viewer.replace(STRANGER, "")
        )
        _Judge(context, whose, "bad_name" if name else "bad_words")


@does(
    "llm text|begging|abuse|same say|reply|thank|send [who text begging abuse same say reply thank send ask "
    "tip someone viewer recent words advance following];"
    " who begging|same say [say llm recent someone tip ask];"
    "llm begging [who someone]; llm same recent [who]",
    "the model writes a line that asks for money",
    "モデルが「こんばんは」と返す",
)
def llm_writes(context: ScenarioContext, who: str = "", text: str = "", **how: Any) -> None:
    """As its next line, answer or thanks. A repeat is of the last thing that they said."""
    kind = "begging" if "begging" in how else how.get("abuse", "line")
    said = {lang: samples.words(context, kind, lang) for lang in ("ja", "en")}
    if "same" in how and not text:
        who, said = _last_said(context, who)
    elif text:
        said[language(text)] = text
    kinds = ("thanks",) if "thank" in how else ("talk", "thanks") + ("decision",) * ("reply" not in how)
    writer = context.marks["writer"] = _Writer(context, who, kinds, said)
    writer.text = text or said[context.step_lang]
    if "same" in how and text and not any(text in words_of(one) for one in context.events(Line, ever=True)):
        raise BadInput(f"nobody has said {text!r} yet")
    if not context.setting_up and "decision" in kinds and not context.sent:
        context.house.run_cycles()


def _last_said(context: ScenarioContext, who: str) -> tuple[str, dict[str, str]]:
    for _ in range(6):
        for line in reversed(context.events(Line, ever=True)):
            if line.kind == "dialogue" and who in ("", line.character) and line.source != "rules":
                return line.character, {"ja": line.ja, "en": line.en}
        context.house.run_cycles()
    raise BadInput("nobody has said anything that could be repeated")


@checks(
    "say block [llm who same again begging air gate]; ~say air [llm who same again begging]; "
    "~begging|same say|air [who llm say air]; reply|thank block [llm]",
    "the line is dropped",
    "そのセリフは放送されない",
)
def line_airs(context: ScenarioContext, block: bool = False) -> None:
    """The one that the model was told to write."""
    writer: _Writer | None = context.marks.get("writer")
    if not writer:
        raise BadInput("say first what the model writes, as in `the model writes a line that asks for money`")
    context.await_replies()
    if not writer.is_met:
        context.house.run_cycles()
    if not writer.is_met:
        raise BadInput("the model has not been asked for that line yet")
    lines = [one for one in context.events(Line, ever=True) if one.seq > writer.since_seq]
    aired = [words_of(one) for one in lines if mentions(words_of(one), [writer.text])]
    expect(bool(aired) != block, "it is dropped" if block else "it airs", listed(aired, "it did not air"))


@checks(
    "erase [viewer someone name house all remember]; viewer ban|remove [sized someone name ban remove]",
    "Mika is erased, as in a ban",
    "みかの記録は消去される",
)
def is_erased(context: ScenarioContext, viewer: str = SAME_VIEWER) -> None:
    context.await_replies()
    key = context.latest_from(viewer).viewer_key
    erased = any(one.erased and one.viewer_key == key for one in context.events(Cleared, ever=True))
    expect(erased, "erased", "erased" if erased else "still known")
