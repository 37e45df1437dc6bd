"""Asks the pytest plugin, in a subprocess, about steps: the product itself does not import pytest."""

import re
import subprocess
import sys
from os import PathLike
from pathlib import Path

from livehouse.scenarios.running import environment_without_keys, require_pytest

_NO_TESTS = 5  # pytest's exit code


def _pytest(option: str, project: Path, app: str, show: str | PathLike[str] = "") -> tuple[int, str]:
    require_pytest()
    settings = {
        "addopts": "",
        "asyncio_default_fixture_loop_scope": "function",  # nothing is run, and unset it draws a warning
        "livehouse_app": app or None,
        "livehouse_show": (show and Path(show).resolve()) or None,
    }
    command = [sys.executable, "-P", "-X", "utf8", "-m", "pytest", "-qq", "--color=no", "-rN", option]
    command += ["-p", "no:cacheprovider"]
    command += [f"--override-ini={name}={value}" for name, value in settings.items() if value is not None]
    done = subprocess.run(
        command,
        cwd=project,
        env=environment_without_keys(),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    return done.returncode, (done.stdout + done.stderr).strip()


def list_steps(app: str = "") -> tuple[bool, str]:
    code, output = _pytest("--livehouse-steps", Path(), app)
    return code == 0, output


def check_features(project: Path, app: str = "", show: str | PathLike[str] = "") -> tuple[bool, str]:
    """Whether every step of the project's features is understood, and what there is to say of them."""
    code, output = _pytest("--livehouse-check", project, app, show)
    return code in (0, _NO_TESTS), re.sub(r"(?m)^(?:={3}|_{3}|!{3}).*\n?", "", output).strip()
