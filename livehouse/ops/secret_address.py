"""An address that is itself a secret, and so is kept out of logs and errors."""

import logging
from contextlib import suppress
from urllib.parse import urlsplit

import httpx

from livehouse.core.errors import BadInput

_TIMEOUT_S = 10


class SecretAddress:
    def __init__(self, url: str, variable: str) -> None:
        with suppress(httpx.InvalidURL, ValueError):  # their messages quote part of the address
            self._url = httpx.URL(url)
            if self._url.host and urlsplit(url).port != 0:
                return
        raise BadInput(f"{variable} is not a valid address. Copy it again.")

    async def request(self, method: str, body: object = None) -> httpx.Response | None:
        """None if nothing answers."""

        def is_discreet(record: logging.LogRecord) -> bool:
            return str(self._url) not in record.getMessage()

        logging.getLogger("httpx").addFilter(is_discreet)  # it logs each request's address
        try:
            async with httpx.AsyncClient(timeout=_TIMEOUT_S) as client:
                return await client.request(method, self._url, json=body)
        except httpx.HTTPError:
            return None
        finally:
            logging.getLogger("httpx").removeFilter(is_discreet)
