"""The house, as a broadcaster sees it: a page to show, and somewhere to report."""

import logging
from contextlib import suppress
from urllib.parse import urlsplit

import httpx
import msgspec

from livehouse.core.errors import BadInput
from livehouse.ops.broadcasts import BroadcastReport
from livehouse.runtime.settings import Settings
from livehouse.web.token import kept_token

log = logging.getLogger("livehouse")

_PATIENCE_S = 5


def page_url(settings: Settings, given: str | None) -> str:
    if given is None:
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.livehouse_host, settings.livehouse_host)
        return f"http://{f'[{host}]' if ':' in host else host}:{settings.livehouse_port}/"
    with suppress(ValueError, httpx.InvalidURL):
        parts = urlsplit(given)
        if parts.scheme in ("http", "https") and httpx.URL(given).host and parts.port != 0:
            if parts.path.rstrip("/").endswith(("/control", "/mock")):
                raise BadInput(
                    "--url names a page for the operator, which must not go on air. Give the screen's."
                )
            return parts._replace(path=f"{parts.path.rstrip('/')}/", fragment="").geturl()
    raise BadInput("--url must be the house's screen, as in http://127.0.0.1:3000/")


class House:
    def __init__(self, url: str, settings: Settings) -> None:
        self.url, self._settings = httpx.URL(url), settings
        self._client = httpx.AsyncClient(timeout=_PATIENCE_S, trust_env=False)
        self._refusal = 0

    @property
    def page(self) -> str:
        options = httpx.QueryParams(grabbed="1").merge(self.url.params).set("standby", "1")
        return str(self.url.copy_with(params=options))

    async def aclose(self) -> None:
        await self._client.aclose()

    async def mode(self) -> str | None:
        """None unless a house runs there."""
        with suppress(httpx.HTTPError, ValueError, LookupError, TypeError):
            health = (await self._client.get(self.url.join("healthz"))).json()
            return None if health["status"] == "not_started" else str(health["mode"])
        return None

    async def report(self, report: BroadcastReport) -> None:
        # The house may write its token after this process has started.
        token = self._settings.livehouse_control_token or kept_token(self._settings.db_path)
        headers = {"Content-Type": "application/json"} | (
            {"Authorization": f"Bearer {token}"} if token else {}
        )
        with suppress(httpx.HTTPError):
            response = await self._client.post(
                self.url.join("api/broadcast"), content=msgspec.json.encode(report), headers=headers
            )
            if response.is_client_error and response.status_code != self._refusal:
                log.warning(
                    "the house refuses reports (%s), so /control and the alerts miss this broadcast. "
                    "Run this in the house's folder, or give both the same LIVEHOUSE_CONTROL_TOKEN.",
                    response.status_code,
                )
            self._refusal = response.status_code
