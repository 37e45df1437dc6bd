import pytest
from typer.testing import CliRunner

from livehouse import BadInput
from livehouse.cli import app
from livehouse.core.numbers import Rules
from livehouse.core.show import Action, Bond, Character, GateLists, Happening, Item, Rates
from livehouse.show.reference import notes_of


def fields(*words):
    return CliRunner().invoke(app, ["fields", *words], catch_exceptions=False).stdout


@pytest.mark.parametrize("struct", [Character, Bond, Item, Action, Happening, Rules, GateLists, Rates])
def test_every_field_says_what_it_means(struct):
    assert [name for name in struct.__struct_fields__ if not notes_of(struct)[name]] == []


def test_a_field_has_its_default_range_and_meaning():
    assert "  love_floor = 40: 0 to 100\n      love never goes below it\n" in fields("rules")
    assert "  kind: one of consumable, outing, performance, permanent, story" in fields("items")


def test_a_mechanics_tables_are_followed_down():
    assert "[mechanics.votes.questions.<id>.options.<id>]\n  name: { ja, en }" in fields("votes")


def test_every_listed_table_can_be_asked_for():
    names = fields().split("\n\n")[0].splitlines()[1:]
    assert "mechanics.saving" in names and all(f"[{name}" in fields(name) for name in names)


def test_an_unknown_table_is_refused_with_the_known_ones():
    with pytest.raises(BadInput, match=r"no table 'item'.*items"):
        fields("item")
