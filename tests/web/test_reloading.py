import pytest

from livehouse import BadInput
from livehouse.core.clock import in_tokyo
from livehouse.starter.review import warnings_on_reload
from livehouse.web.launch import moment_of
from livehouse.web.reloading import Reloader


async def test_an_edit_goes_on_air_and_a_wrong_one_leaves_the_house_running(serve, tmp_path, caplog):
    (tmp_path / "show").mkdir()
    site, reloads = await serve(livehouse_show=tmp_path / "show"), []
    reloader = Reloader(site.house, lambda: reloads.append(True), warnings_on_reload)

    async def edit(text):
        (tmp_path / "show/show.toml").write_text(text, "utf-8")
        for _ in range(3):
            await reloader.poll()

    async def tip():
        await site.post(
            "/api/mock/tip", json={"platform": "youtube", "amount": 700, "message": "sofa please"}
        )

    await tip()
    assert "sofa" not in site.house.state.inventory
    await edit("[items.sofa]\nprice = 1400")
    await edit("[items.sofa]\nprice = 'dear'")
    assert "show.toml" in caplog.text and "goes on as it was" in caplog.text
    await tip()
    assert ("sofa" in site.house.state.inventory, site.house.state.tipped_lc, reloads) == (True, 1400, [True])

    await edit('[items.sofa]\naliases = ["kill yourself"]\nname = { ja = "死ね", en = "sofa" }')
    assert len(reloads) == 2
    assert [one.levelname for one in caplog.records if "items.sofa.name" in one.message] == ["WARNING"]


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("", "Mon 2027-01-04 12:00"),
        ("Sunday", "Sun 2027-01-10 12:00"),
        ("sat 3:05", "Sat 2027-01-09 03:00"),
        ("2027-12-24 21:00", "Fri 2027-12-24 21:00"),
    ],
)
def test_a_start_is_a_date_a_weekday_or_a_time(text, moment):
    assert f"{in_tokyo(moment_of(text)):%a %Y-%m-%d %H:%M}" == moment


@pytest.mark.parametrize("text", ["25:00", "tomorrow", "2027-02-30", "0001-01-01"])
def test_any_other_start_is_refused(text):
    with pytest.raises(BadInput, match="--start takes"):
        moment_of(text)
