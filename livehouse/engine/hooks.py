"""The mechanics as the engine holds them: what they have declared, and their states."""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

import msgspec
from msgspec import Struct

from livehouse.core.world import World

S = TypeVar("S", covariant=True)


class Named(Protocol):
    @property
    def name(self) -> str: ...


class Stateful(Named, Protocol[S]):
    """A mechanic, or its class."""

    def State(self) -> S: ...


Hook = tuple[str, Callable[..., Any]]  # a mechanic's name, and its method


class Hooks(Struct, frozen=True, gc=False):
    """What the mechanics in play have declared, each list in their order."""

    handlers: dict[type, list[Hook]]
    timers: dict[str, Hook]
    prompts: list[Hook]
    panels: list[Hook]
    kinds: dict[str, tuple[str, Any]]  # each `RequestKind`, after its mechanic's name


def state_of(world: World, mechanic: Stateful[S]) -> S:
    """A mechanic's state, as its own type. A new one has its defaults."""
    kind: Any = mechanic.State
    state = world.mechanics.get(mechanic.name)
    if type(state) is not kind:
        state = kind() if state is None else msgspec.convert(msgspec.to_builtins(state), kind, str_keys=True)
        world.mechanics[mechanic.name] = state
    return state  # type: ignore[return-value]
