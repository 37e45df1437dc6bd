"""Which pages count as the screen that viewers see."""

import pytest

HIDE = """Object.defineProperty(document, "hidden", { value: %s, configurable: true });
document.dispatchEvent(new Event("visibilitychange"))"""
OBS_ACTIVE = 'dispatchEvent(new CustomEvent("obsSourceActiveChanged", { detail: { active: %s } }))'


async def says_on_air(screen):
    await screen.reported(type="screen")
    said, screen.reports[:] = screen.reports[-1]["on_air"], []
    return said


@pytest.mark.parametrize(
    ("mode", "query", "on_air"),
    [("production", "", False), ("production", "?on_air=1", True), ("development", "", True)],
)
async def test_a_live_house_takes_a_plain_tab_for_a_look(screen, mode, query, on_air):
    screen.greeting["mode"] = mode
    await screen.open(query=query)
    assert await says_on_air(screen) == on_air


async def test_obs_is_on_air_while_its_source_is_visible_and_in_the_program(lone_screen):
    screen = lone_screen
    await screen.page.add_init_script("window.obsstudio = {}")
    screen.greeting["mode"] = "production"
    page = await screen.open()
    said = [await says_on_air(screen)]
    for script in (HIDE % "true", HIDE % "false", OBS_ACTIVE % "false", OBS_ACTIVE % "true"):
        await page.evaluate(script)
        said.append(await says_on_air(screen))
    assert said == [True, False, True, False, True]


async def test_the_broadcast_says_when_its_page_is_on_air(screen):
    screen.greeting["mode"] = "production"
    page = await screen.open(query="?standby=1")
    assert not await says_on_air(screen)
    await page.evaluate("livehouse.setStandby(false)")
    assert await says_on_air(screen)
