"""The stock app for a house in another process, with each line on air only long enough to be shown."""

from livehouse import App
from livehouse.engine import air

air.reading_ms = lambda cue: 600
app = App()
