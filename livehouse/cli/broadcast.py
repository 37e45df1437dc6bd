"""`livehouse broadcast`."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def broadcast(
    url: Annotated[
        str | None,
        typer.Option(
            metavar="HOUSE", help="The house's screen. [default: this folder's, http://127.0.0.1:3000/]"
        ),
    ] = None,
    size: Annotated[
        str, typer.Option(metavar="WxH", help="A tall one, such as 720x1280, gives the portrait layout.")
    ] = "1280x720",
    record: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Rehearse: write an .mp4, .mkv or .flv, and send nothing."),
    ] = None,
    seconds: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Stop after so long, not counting the start-up.")
    ] = None,
) -> None:
    """Send the screen and its sound to LIVEHOUSE_STREAM_URL, and keep it on air. Linux only.

    It supervises Chromium, Xvfb, PulseAudio and ffmpeg 5.1 or later, and starts again whichever dies or
    freezes. It reads .env.production, where LIVEHOUSE_STREAM_URL is the server, a slash and the key. The
    key is in no command line, log or file of its own.

    The video is H.264 at 30 frames a second, with a keyframe every 2 s, at 3,000 kbit/s for 1280x720 and
    6,000 for 1920x1080. The sound is stereo AAC. A machine that cannot keep up drops frames.

    An RTMPS server's certificate is checked, against the system's authorities or SSL_CERT_FILE. The
    browser can reach only the house. As root it has no sandbox.
    """
    from livehouse.broadcast.house import page_url
    from livehouse.broadcast.output import Recording, Size, stream_for
    from livehouse.broadcast.runner import run
    from livehouse.runtime.settings import load_settings

    settings, picture = load_settings(), Size.parse(size)
    output = Recording(record) if record else stream_for(settings, picture)
    run(settings, page_url(settings, url), picture, output, seconds)
