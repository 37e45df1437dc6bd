"""The one writer. It knows commits, the ledger, viewers, requests, timers and the air, and no story."""

from livehouse.engine.engine import Engine, Outcome
from livehouse.engine.mechanic import Mechanic, given, on, then, timer, when
from livehouse.engine.options import Options
from livehouse.engine.requests import RequestKind
from livehouse.engine.schemas import Choice
from livehouse.engine.step import Step

__all__ = [
    "Choice",
    "Engine",
    "Mechanic",
    "Options",
    "Outcome",
    "RequestKind",
    "Step",
    "given",
    "on",
    "then",
    "timer",
    "when",
]
