"""A mock that is billed as a real model would be, and takes as long, so that the cap and the pace show."""

from collections.abc import Container

import msgspec
from msgspec.structs import replace

from livehouse.core.calls import LLM, Reply, Request, Usage
from livehouse.llm.models import tokens_for
from livehouse.llm.prices import Price, cost_microusd, estimate_tokens, price_of

# The mocks say less than a model is asked to, so a reply is taken to be this much longer than theirs.
_OUTPUT_FACTOR = 1.5


class BilledLLM:
    """Tokens are estimated from the text. `slow` limits the delay to those kinds of request."""

    mock = True

    def __init__(
        self,
        llm: LLM,
        model: str,
        price: Price | None = None,
        delay_ms: int = 0,
        slow: Container[str] | None = None,
    ) -> None:
        self._llm, self._delay_ms, self._slow = llm, delay_ms, slow
        self.name, self.model, self.price = llm.name, model, price or price_of(model)
        self.calls = 0
        self.cost_microusd: dict[str, int] = {}  # by kind of request
        self.longest_prompt_chars: dict[str, int] = {}
        self._fixed_tokens: dict[tuple[str, str], int] = {}

    def complete(self, request: Request) -> Reply:
        reply, kind, system = self._llm.complete(request), request.kind, request.system
        if (fixed := self._fixed_tokens.get((kind, system))) is None:
            schema = msgspec.json.encode(request.schema).decode()
            fixed = self._fixed_tokens[kind, system] = estimate_tokens(system + schema)
        read = tokens_for(self.model, fixed + estimate_tokens(request.prompt))
        written = tokens_for(self.model, round(estimate_tokens(reply.text) * _OUTPUT_FACTOR))
        cost = cost_microusd(self.model, read, written, price=self.price)
        self.calls += 1
        self.cost_microusd[kind] = self.cost_microusd.get(kind, 0) + cost
        if (chars := len(system) + len(request.prompt)) > self.longest_prompt_chars.get(kind, -1):
            self.longest_prompt_chars[kind] = chars
        delay_ms = self._delay_ms if self._slow is None or kind in self._slow else 0
        return replace(reply, usage=Usage(read, written, cost), delay_ms=delay_ms)
