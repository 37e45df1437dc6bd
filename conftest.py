"""Cuts this repository's tests off from the network, and from the developer's own settings."""

import asyncio
import gc
import os
import runpy
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import pytest

from livehouse.runtime.settings import VARIABLES

pytest_plugins = ["pytester", "tests.conftest_browser"]

OFFLINE = Path(__file__).parent / "tests" / "pytest_livehouse" / "offline"
# An xdist worker is a subprocess, and so has the guard already.
REFUSED = getattr(sys.modules.get("sitecustomize"), "refused", None)
if REFUSED is None:
    REFUSED = runpy.run_path(str(OFFLINE / "sitecustomize.py"))["refused"]


def is_developers_own(variable):
    """A proxy counts, since one on loopback would be a way out."""
    name = variable.upper()
    return name in VARIABLES or name.startswith(("ANTHROPIC_", "SIGN_API_")) or name.endswith("_PROXY")


def pytest_configure(config):
    patch = pytest.MonkeyPatch()
    config.add_cleanup(patch.undo)
    for variable in list(filter(is_developers_own, os.environ)):
        patch.delenv(variable)
    patch.setenv("PYTHONPATH", str(OFFLINE), prepend=os.pathsep)
    # No test meets a real certificate, and each HTTP client would take 30 ms to load the authorities.
    patch.delenv("SSL_CERT_FILE", raising=False)
    patch.setenv("SSL_CERT_DIR", str(OFFLINE))
    # No test's own project uses these two plugins, which are a fifth of each pytest's start.
    patch.setenv("PYTEST_ADDOPTS", "-p no:respx -p no:anyio", prepend=" ")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since tests of real servers and browsers spend much of their time waiting."""
    return (os.cpu_count() or 1) + 1


def pytest_collection_finish():
    gc.freeze()  # or each full collection walks every library and every collected test


@pytest.fixture(scope="module", autouse=True)
def few_collections():
    """What a file's tests leave alive is libraries and caches, which need no walking again either."""
    yield
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def empty_folder(tmp_path_factory):
    """`.env.<mode>` and `data/` are looked for in the working folder, so no test works in the checkout."""
    folder = tmp_path_factory.mktemp("cwd")
    with chdir(folder):
        yield folder


@pytest.fixture(autouse=True)
def refused_hosts(empty_folder):
    """The house survives a refused connection, so an attempt has to fail the test from here."""
    with chdir(tempfile.mkdtemp(dir=empty_folder)):
        yield REFUSED
    hosts, REFUSED[:] = list(REFUSED), []
    if hosts:
        pytest.fail(f"this test tried to reach {hosts}; only loopback is allowed", pytrace=False)


@pytest.fixture(autouse=True)
async def no_task_left():
    """The tests share one event loop, so that they can share a browser."""
    before = asyncio.all_tasks()
    yield
    left = asyncio.all_tasks() - before - {asyncio.current_task()}
    for task in left:
        task.cancel()
    await asyncio.gather(*left, return_exceptions=True)


@pytest.fixture
def size():
    """`size(quick, full)`: the full size is run when LIVEHOUSE_FULL_SIZE=1."""
    return lambda quick, full: full if os.environ.get("LIVEHOUSE_FULL_SIZE") == "1" else quick


@pytest.fixture
def quick_air(monkeypatch):
    """For a house that runs in real time, with nobody reading."""
    monkeypatch.setattr("livehouse.engine.air.reading_ms", lambda cue: 5)
