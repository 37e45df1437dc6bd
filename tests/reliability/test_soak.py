import sys

import pytest

from tests.production.stage import QUICK_SHOW
from tests.reliability.soak import growth, soak


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
async def test_a_few_seconds_of_the_soak(tmp_path, chromium_path):
    (tmp_path / "show").mkdir()
    (tmp_path / "show" / "show.toml").write_text(QUICK_SHOW, "utf-8")
    report = await soak(tmp_path, 2, chromium_path, LIVEHOUSE_APP="tests.reliability.brisk:app")
    assert report["problems"] == {}
    assert report["credited_lc"] == report["sent_lc"] > 0
    assert report["faults"]


def test_the_soak_tells_a_leak_from_warming_up():
    assert growth({"rss_mb": [150, 170, 171, 171]}, 150_000) == {}
    assert growth({"rss_mb": [150, 155, 160, 165]}, 150_000) == {"rss_mb": [150, 155, 160, 165]}
    assert growth({"rss_mb": [150, 155, 160, 165], "files": [9, 20, 30, 40]}, 9000).keys() == {"files"}
