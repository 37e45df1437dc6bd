"""The LLM: its choices, faults, prompts and cost"""

from decimal import Decimal
from typing import Any

from msgspec.structs import replace

from livehouse.core.calls import LLM, Fault, Reply, Request, Usage
from livehouse.core.errors import BadInput
from livehouse.rules.text import quoted
from pytest_livehouse.context import ScenarioContext, expect, expect_within, listed, mentions
from pytest_livehouse.gherkin.values import Bound, Span
from pytest_livehouse.gherkin.vocabulary import then, when


def _line(context: ScenarioContext, who: str, ja: str, en: str | None) -> dict[str, str]:
    if who in context.factory.show.pets:
        raise BadInput(f"the {context.factory.show.characters[who].pet} has no words, only the show's sounds")
    return {"ja": ja, "en": en or ja}


@when(
    "the LLM has {who} choose {action}[ saying {ja:text}[ and {en:text}]]",
    "LLMが{who}に[{ja:text}[{en:text}]と言わせて]{action}を選ばせる",
)
def chooses(context: ScenarioContext, who: str, action: str, ja: str = "", en: str | None = None) -> None:
    """At their next decision. The line is in Japanese, and then in English."""
    dialogue: dict[str, Any] = {"dialogue": _line(context, who, ja, en)} if ja else {}
    context.script.decide(who, action, **dialogue)


@when(
    "the LLM has {who} thank with {ja:text}[ and {en:text}]",
    "LLMが{who}に{ja:text}[{en:text}]とお礼を言わせる",
)
def thanks_with(context: ScenarioContext, who: str, ja: str, en: str | None = None) -> None:
    """For the next tip."""
    line: dict[str, Any] = {who: _line(context, who, ja, en)}
    context.script.then("thanks", **line)


@when("the LLM's next reply is {text}", "LLMの次の応答は{text}")
def replies_raw(context: ScenarioContext, text: str) -> None:
    """Word for word, in place of its JSON."""
    context.factory.expected_faults.add("garbage")
    context.script.then(text=text)


@when("the LLM's next call ends in {fault}", "LLMの次の呼び出しは{fault}になる")
def fails_once(context: ScenarioContext, fault: Fault) -> None:
    context.script.fail(fault)


@when("every LLM call ends in {fault}", "LLMの呼び出しはすべて{fault}になる")
def keeps_failing(context: ScenarioContext, fault: Fault) -> None:
    """Until it comes back."""
    comes_back(context)
    context.script.fail(fault, times=None)
    context.marks["outage"] = fault


@when("the LLM takes {span} to answer", "LLMの応答に{span}かかる")
def is_slow(context: ScenarioContext, span: Span) -> None:
    """Until it comes back."""
    comes_back(context)
    context.factory.expected_faults.add("timeout")
    context.script.then(times=None, delay_ms=round(span.wall_seconds(context.world.time_scale) * 1000))


@when("the LLM comes back", "LLMが復旧する")
def comes_back(context: ScenarioContext) -> None:
    if unused := context.script.unused:
        raise BadInput(f"this would drop directions that no request has met yet: {', '.join(unused)}")
    context.script.clear()
    context.marks["had_outage"] = context.marks.pop("outage", None)


class _Priced:
    def __init__(self, llm: LLM, cost_microusd: int) -> None:
        self.name, self.mock = llm.name, llm.mock
        self._llm, self._usage = llm, Usage(cost_microusd=cost_microusd)

    def complete(self, request: Request) -> Reply:
        return replace(self._llm.complete(request), usage=self._usage)


@when("each LLM call costs {dollars}", "LLMの呼び出しは1回{dollars}")
def costs(context: ScenarioContext, dollars: Decimal) -> None:
    """Mocks are otherwise free."""
    context.factory.expected_faults.add("budget")
    context.script.otherwise = _Priced(context.script.otherwise, int(dollars * 1_000_000))


@then("the rules have taken over", "ルールが代わりを務めている")
def degraded(context: ScenarioContext) -> None:
    expect(context.world.llm.fault, "degraded mode", "the LLM is in charge")


@then("the cap has stopped the LLM", "上限でLLMが止まっている")
def capped(context: ScenarioContext) -> None:
    fault = context.world.llm.fault
    expect(fault == "budget", "budget", fault or "the LLM is in charge")


@then("the LLM is in charge", "LLMが動いている")
def healthy(context: ScenarioContext) -> None:
    status = context.world.llm
    expect(not status.fault, "no fault", f"{status.fault}: {status.detail}")


@then("the LLM has been asked {bound} (time|times)", "LLMの呼び出しは{bound}")
def asked(context: ScenarioContext, bound: Bound) -> None:
    expect_within(bound, len(context.requests()))


@then("today's spending is at most {dollars}", "今日の支出は{dollars}以下")
def spending(context: ScenarioContext, dollars: Decimal) -> None:
    """A mock is free, so say first what each call costs."""
    spent = Decimal(context.world.llm.spent_microusd) / 1_000_000
    priced = isinstance(context.script.otherwise, _Priced) or not context.script.mock
    if not (spent or priced):
        raise BadInput(
            "the mock LLM is free, so no limit can be broken. Add `Given each LLM call costs $0.002`."
        )
    expect(spent <= dollars, f"at most ${dollars}", f"${spent}")


def _mentioning(context: ScenarioContext, texts: list[str]) -> list[str]:
    requests = context.requests()
    expect(requests, "some prompt to look at", "the LLM has not been asked")
    return [request.key for request in requests if mentions(f"{request.system}\n{request.prompt}", texts)]


@then("a prompt mentions {texts}", "プロンプトに{texts}がある")
def prompted(context: ScenarioContext, texts: list[str]) -> None:
    expect(
        _mentioning(context, texts), " or ".join(texts), f"not in {listed(r.key for r in context.requests())}"
    )


@then("no prompt mentions {texts}", "プロンプトに{texts}は(ない|無い)")
def not_prompted(context: ScenarioContext, texts: list[str]) -> None:
    keys = _mentioning(context, texts)
    expect(not keys, f"no {' or '.join(texts)}", f"it is in {listed(keys)}")


@then("{text} reaches the LLM only as quoted data", "{text}は引用としてだけLLMに渡る")
def only_quoted(context: ScenarioContext, text: str) -> None:
    """Give a viewer's whole message."""
    prompts = {request.key: f"{request.system}\n{request.prompt}" for request in context.requests()}
    expect(
        any(quoted(text) in prompt for prompt in prompts.values()), quoted(text), "it is quoted in no prompt"
    )
    bare = [key for key, prompt in prompts.items() if text in prompt.replace(quoted(text), "")]
    expect(not bare, "only in quotation marks", f"bare in {listed(bare)}")
