"""Builds each part from the settings. This is the one place that chooses between real parts and mocks."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from livehouse.core.calls import LLM
from livehouse.core.clock import WallMs
from livehouse.core.errors import BadInput, require_extra
from livehouse.core.platform import YOUTUBE
from livehouse.core.ports import Feed
from livehouse.core.show import Show
from livehouse.llm.recording import Recorder
from livehouse.mock import RecordedLLM, RuleBasedLLM, TemplateLLM
from livehouse.runtime.app import App, choose_app
from livehouse.runtime.settings import Settings
from livehouse.store import Store
from livehouse.voice import Speaker

if TYPE_CHECKING:
    from livehouse.llm.claude import Claude
    from livehouse.platforms.tiktok import TikTokConfig
    from livehouse.platforms.youtube import YouTubeConfig

_HALF_TONES = {"john": -10.0, "sara": 0.0}  # by whose looks a speaker has
_APART_HALF_TONES = 3.0  # between two who share them


def app_of(settings: Settings) -> App:
    return choose_app(settings.livehouse_app, settings.livehouse_show)


def build_llm(settings: Settings, app: App, closing: ExitStack) -> LLM:
    if settings.mock_llm:
        return build_mock_llm(settings)
    if app.llm:
        return app.llm
    claude = build_claude(settings)
    closing.callback(claude.close)
    return claude


def build_speaker(settings: Settings, show: Show, closing: ExitStack) -> Speaker | None:
    humans = {who: show.characters[who] for who in show.humans}
    if settings.livehouse_voice == "offline":
        from livehouse.voice.offline import OfflineVoice

        looks = [one.looks for one in humans.values()]
        return OfflineVoice(
            {
                who: _HALF_TONES.get(looks[at], 0.0) + _APART_HALF_TONES * looks[:at].count(looks[at])
                for at, who in enumerate(humans)
            }
        )
    if settings.livehouse_voice == "voicevox":
        from livehouse.voice.voicevox import Voicevox

        usual = {"john": settings.voicevox_speaker_john, "sara": settings.voicevox_speaker_sara}
        styles = {
            who: usual.get(one.looks, usual["sara"]) if one.voicevox_speaker is None else one.voicevox_speaker
            for who, one in humans.items()
        }
        voicevox = Voicevox(settings.voicevox_url, styles)
        closing.callback(voicevox.close)
        return voicevox
    return None


def build_mock_llm(settings: Settings) -> LLM:
    if settings.mock_llm_strategy == "recorded":
        return RecordedLLM(Path(settings.livehouse_recording), strict=False)  # no two live runs ask alike
    return TemplateLLM() if settings.mock_llm_strategy == "template" else RuleBasedLLM()


def recorded_if_asked(settings: Settings, llm: LLM, clock: Callable[[], WallMs]) -> LLM:
    if settings.record_llm_responses and not isinstance(llm, RecordedLLM):
        llm = Recorder(llm, Path(settings.livehouse_recording), clock=clock)
    if isinstance(llm, Recorder) and not settings.mock_platform:
        llm.keeps_prompts = False  # they quote real viewers, whose words must stay erasable
    return llm


def build_claude(settings: Settings) -> "Claude":
    from livehouse.llm.claude import Claude

    require_extra("claude", "anthropic")
    if not settings.anthropic_api_key:
        raise BadInput(
            f"ANTHROPIC_API_KEY is not set. Put it in .env.{settings.livehouse_env}, "
            "or run `livehouse dev`, which needs no key."
        )
    return Claude(
        settings.anthropic_api_key,
        model=settings.livehouse_model,
        effort=settings.livehouse_effort or None,
        base_url=settings.anthropic_base_url or None,
        price=settings.model_price,
        workspace_id=settings.anthropic_workspace_id,
    )


def build_feeds(settings: Settings, app: App) -> list[Feed]:
    if settings.mock_platform:
        return []
    feeds = list(app.feeds)
    if youtube := youtube_config(settings):
        from livehouse.platforms.youtube import YouTubeFeed

        if not youtube.api_key:  # with a key, the web chat only makes tips come sooner
            require_extra("youtube", "pytchat")
        feeds.append(YouTubeFeed(youtube))
    if tiktok := tiktok_config(settings):
        from livehouse.platforms.tiktok import TikTokFeed

        require_extra("tiktok", "TikTokLive")
        feeds.append(TikTokFeed(tiktok))
    return feeds


def lasting_names(settings: Settings, store: Store) -> tuple[str, ...]:
    """YouTube's 30 days are a term of its API, so they bind no name in a house that has never called it."""
    return () if settings.youtube_api_key or store.cursor("youtube.quota") else (YOUTUBE.name,)


def youtube_config(settings: Settings) -> "YouTubeConfig | None":
    if not (settings.youtube_video_id or settings.youtube_channel):
        if settings.youtube_api_key:
            raise BadInput("YOUTUBE_API_KEY is set, but neither YOUTUBE_CHANNEL nor YOUTUBE_VIDEO_ID is")
        return None
    from livehouse.platforms.youtube import YouTubeConfig

    return YouTubeConfig(
        api_key=settings.youtube_api_key,
        video=settings.youtube_video_id,
        channel=settings.youtube_channel,
        daily_quota=settings.youtube_daily_quota,
        **_given(api_url=settings.youtube_api_url, web_url=settings.youtube_web_url),
    )


def tiktok_config(settings: Settings) -> "TikTokConfig | None":
    if not settings.tiktok_username:
        return None
    from livehouse.platforms.tiktok import TikTokConfig

    return TikTokConfig(
        username=settings.tiktok_username,
        session_id=settings.tiktok_session_id,
        send_session_id=settings.tiktok_send_session_id,
        target_idc=settings.tiktok_target_idc,
        sign_key=settings.sign_api_key,
        **_given(
            app_url=settings.tiktok_app_url,
            webcast_url=settings.tiktok_webcast_url,
            sign_url=settings.tiktok_sign_url,
        ),
    )


def _given(**values: str) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}
