"""Checks all that a live house needs, and says how to fix what is wrong. `examine` changes nothing."""

import asyncio
import os
import shutil
from collections.abc import Awaitable, Callable, Iterable
from contextlib import ExitStack, closing
from datetime import date
from pathlib import Path

import httpx

from livehouse.broadcast.probe import check as check_broadcast
from livehouse.core.clock import in_tokyo
from livehouse.core.errors import LivehouseError
from livehouse.engine.drivers.live import system_clock
from livehouse.llm.metering import price_for
from livehouse.llm.models import CHEAPEST_MODEL, tokens_for
from livehouse.llm.prices import UNKNOWN_PRICE, cost_microusd
from livehouse.ops.secret_address import SecretAddress
from livehouse.ops.webhook import Webhook
from livehouse.platforms.failures import CHECK_NETWORK
from livehouse.platforms.findings import Finding
from livehouse.rules.compiled import compile_show
from livehouse.runtime import parts
from livehouse.runtime.settings import Settings
from livehouse.starter import settings_file
from livehouse.store import Store
from livehouse.store.backups import backups
from livehouse.store.savefile import check_openable
from livehouse.voice import VoiceError
from livehouse.web.app import check_settings

Check = Callable[[Settings], Awaitable[list[Finding]]]

_PATIENCE_S = 120  # each call has a time-out of its own; this also covers imports on a slow machine
_LOW_DISK_BYTES = 500_000_000
_OLD_RATES_DAYS = 366
_USUAL_CALL_TOKENS = (1500, 200)  # in and out
_MODEL_FIX = "Set LIVEHOUSE_MODEL and LIVEHOUSE_EFFORT from the list of models in Anthropic's documentation."
# By whether the key was accepted. None is that the server did not say.
_LLM_FIXES = {
    True: _MODEL_FIX,
    False: (
        "Make a key in Anthropic's console, scoped to one workspace and with an expiry that outlasts the "
        "stream, and copy all of it into ANTHROPIC_API_KEY."
    ),
    None: "Check this machine's connection, LIVEHOUSE_MODEL, and the account's credit and limits.",
}
_WORKSPACE_FIX = (
    "Copy the id (wrkspc_...) from Settings > Workspaces in Anthropic's console into ANTHROPIC_WORKSPACE_ID, "
    "or make a key that is scoped to one workspace."
)
_WEBHOOK_FIX = "Copy the address again from the channel's Integrations > Webhooks into LIVEHOUSE_WEBHOOK_URL."


async def examine(settings: Settings, subjects: Iterable[str] = ()) -> dict[str, list[Finding]]:
    """A finding that is ok and has a fix is a warning."""
    subjects = list(subjects or CHECKS)
    found = await asyncio.gather(*(_guarded(CHECKS[subject], settings) for subject in subjects))
    return dict(zip(subjects, found, strict=True))


def describe(subject: str, finding: Finding) -> str:
    verdict = "PROBLEM" if not finding.ok else "warning" if finding.fix else "ok"
    return f"{verdict:<8} {subject:<9} {finding.text}" + f"\n{'':<19}{finding.fix}" * bool(finding.fix)


async def _guarded(check: Check, settings: Settings) -> list[Finding]:
    try:
        # Both of YouTube's sources may find the same fault.
        return list(dict.fromkeys(await asyncio.wait_for(check(settings), _PATIENCE_S)))
    except LivehouseError as error:  # its message says what to do
        return [Finding(False, str(error))]
    except TimeoutError:
        return [Finding(False, f"no answer in {_PATIENCE_S} s", CHECK_NETWORK)]


async def _server(settings: Settings) -> list[Finding]:
    check_settings(settings)
    mode = settings.livehouse_env
    right = settings_file.path_of(mode)
    fix = f"Move its lines into {right}, and delete it." if right.exists() else f"Rename it to {right}."
    return [
        Finding(True, f"{mode}, on {settings.livehouse_host} port {settings.livehouse_port}"),
        *(
            Finding(right.exists(), f"{path} is not read under that name", fix)
            for path in settings_file.misnamed(mode)
        ),
    ]


async def _show(settings: Settings) -> list[Finding]:
    show = parts.app_of(settings).load_show()
    compile_show(show)
    findings = [
        Finding(
            True, f"{show.folders[-1] if show.folders[1:] else 'the shipped show'}: {len(show.items)} items"
        )
    ]
    oldest = date.fromordinal(in_tokyo(system_clock()).toordinal() - _OLD_RATES_DAYS)
    if show.rates.dated < oldest.isoformat():
        fix = "Upgrade livehouse, or set [rates.yen_per] and [rates] dated in your show."
        findings.append(Finding(True, f"the exchange rates are from {show.rates.dated}", fix))
    return findings


async def _save(settings: Settings) -> list[Finding]:
    path = settings.db_path
    if path is None:
        return [Finding(True, "in memory: nothing is kept")]
    check_openable(path, settings.production)
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    findings = [
        _contents(path) if path.exists() else Finding(True, f"{path} will be made at the first start")
    ]
    if not folder.is_dir() or not os.access(path if path.exists() else folder, os.W_OK):
        findings.append(
            Finding(False, f"{path} cannot be written", "Mend its permissions, or give another --db.")
        )
    elif (free := shutil.disk_usage(folder).free) < _LOW_DISK_BYTES:
        findings.append(Finding(False, f"only {free // 1_000_000} MB are free", "Make room on that disk."))
    return findings


def _contents(path: Path) -> Finding:
    with Store.inspect(path) as store:
        world, held = store.world(), len(store.held_tips())
    text = f"{path} is sound: {world.balance if world else 0:,} LC, {len(backups(path))} backups"
    return (
        Finding(True, f"{text}, {held} held tips", "Resolve them in /control.")
        if held
        else Finding(True, text)
    )


async def _llm(settings: Settings) -> list[Finding]:
    if settings.mock_llm:
        return [Finding(True, f"the {parts.build_mock_llm(settings).name} mock")]
    if own := parts.app_of(settings).llm:
        fix = "Give it a `price`, or the daily cap counts it as a very dear one." * (
            price_for(own) is UNKNOWN_PRICE
        )
        return [Finding(True, f"the app's own, {own.name}, which was not tried", fix)]
    with closing(parts.build_claude(settings)) as claude:
        probe = await asyncio.to_thread(claude.probe)
    fix = _WORKSPACE_FIX if probe.needs_workspace else _LLM_FIXES[probe.key_accepted]
    findings = [Finding(False, problem, fix) for problem in probe.problems]
    findings += [Finding(True, warning, _MODEL_FIX) for warning in probe.warnings]
    if probe.ok:
        cap = settings.livehouse_daily_cap_usd
        text = f"the key is accepted for {settings.livehouse_model}; at most ${cap} a day"
        findings.append(
            Finding(True, text, "" if cap else "Raise LIVEHOUSE_DAILY_CAP_USD, or it is never asked.")
        )
        findings += _cheaper_model(settings)
    return findings


def _cheaper_model(settings: Settings) -> list[Finding]:
    ours, price = settings.livehouse_model, settings.model_price
    now = cost_microusd(ours, *(tokens_for(ours, count) for count in _USUAL_CALL_TOKENS), price=price)
    least = cost_microusd(
        CHEAPEST_MODEL, *(tokens_for(CHEAPEST_MODEL, count) for count in _USUAL_CALL_TOKENS)
    )
    if now < 2 * least or price is UNKNOWN_PRICE or ours.startswith(CHEAPEST_MODEL):
        return []
    return [
        Finding(True, f"LIVEHOUSE_MODEL={CHEAPEST_MODEL} would cost about 1/{round(now / least)} as much")
    ]


async def _youtube(settings: Settings) -> list[Finding]:
    if settings.mock_platform or not (config := parts.youtube_config(settings)):
        return _unused(settings, "YOUTUBE_CHANNEL")
    from livehouse.platforms.youtube import check

    return await check(config)


async def _tiktok(settings: Settings) -> list[Finding]:
    if settings.mock_platform or not (config := parts.tiktok_config(settings)):
        return _unused(settings, "TIKTOK_USERNAME")
    from livehouse.platforms.tiktok import check

    return await check(config)


def _unused(settings: Settings, variable: str) -> list[Finding]:
    if settings.mock_platform:
        return [Finding(True, "the mock platform")]
    neither = not (settings.youtube_channel or settings.youtube_video_id or settings.tiktok_username)
    neither = neither and not parts.app_of(settings).feeds
    return [Finding(True, "not set up", f"Set {variable}, or no viewer will be heard." * neither)]


async def _voice(settings: Settings) -> list[Finding]:
    if settings.livehouse_voice == "off":
        return [Finding(True, "off")]
    with ExitStack() as built:
        speaker = parts.build_speaker(settings, parts.app_of(settings).load_show(), built)
        assert speaker is not None
        try:
            return [Finding(True, ", ".join(await asyncio.to_thread(speaker.credits)))]
        except VoiceError as error:
            fix = "Start the voice engine and check its settings, or set LIVEHOUSE_VOICE=off."
            return [Finding(False, str(error), fix)]


async def _alerts(settings: Settings) -> list[Finding]:
    return [*await _guarded(_webhook, settings), *await _guarded(_heartbeat, settings)]


async def _heartbeat(settings: Settings) -> list[Finding]:
    if not settings.livehouse_heartbeat_url:
        return []
    SecretAddress(settings.livehouse_heartbeat_url, "LIVEHOUSE_HEARTBEAT_URL")
    return [Finding(True, "the heartbeat's address is well formed, and was not called")]


async def _webhook(settings: Settings) -> list[Finding]:
    if not settings.livehouse_webhook_url:
        return [Finding(True, "off", "Set LIVEHOUSE_WEBHOOK_URL to hear of outages." * settings.production)]
    response = await Webhook(settings.livehouse_webhook_url).probe()
    if response is not None and response.status_code in (400, 405):
        fix = "It may only take messages. Try it with `livehouse doctor --send-alert`."
        return [Finding(True, f"the webhook cannot be looked up ({response.status_code})", fix)]
    return [_webhook_finding(response, "the webhook answers")]


async def send_alert(settings: Settings) -> list[Finding]:
    return await _guarded(_test_alert, settings)


async def _test_alert(settings: Settings) -> list[Finding]:
    if not settings.livehouse_webhook_url:
        return [Finding(False, "there is no webhook to send to", "Set LIVEHOUSE_WEBHOOK_URL.")]
    response = await Webhook(settings.livehouse_webhook_url).post(
        "🔔 通知のテストです / A test of the alerts"
    )
    return [_webhook_finding(response, "a test alert was sent: look for it in the channel")]


def _webhook_finding(response: httpx.Response | None, success: str) -> Finding:
    if response is None:
        return Finding(False, "the webhook does not answer", CHECK_NETWORK)
    if not response.is_success:
        passing = response.is_server_error or response.status_code == httpx.codes.TOO_MANY_REQUESTS
        fix = "The service is busy or in trouble: try again later." if passing else _WEBHOOK_FIX
        return Finding(False, f"the webhook answered {response.status_code}", fix)
    if response.content and "html" in response.headers.get("content-type", ""):
        return Finding(False, "the address is a web page's, such as a channel's link", _WEBHOOK_FIX)
    return Finding(True, success)


CHECKS: dict[str, Check] = {
    "settings": _server,
    "show": _show,
    "save": _save,
    "llm": _llm,
    "youtube": _youtube,
    "tiktok": _tiktok,
    "voice": _voice,
    "alerts": _alerts,
    "broadcast": check_broadcast,
}
