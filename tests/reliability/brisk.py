"""The stock app for a house in another process, with each line on air only long enough to be shown."""

from livehouse import App
from livehouse.engine import air, screen

LINE_MS = 600

air.reading_ms = lambda cue: LINE_MS
screen._LONGEST_HOLD_MS = LINE_MS  # for its voice
app = App()
