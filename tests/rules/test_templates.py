import pytest

from livehouse.rules.templates import filler


@pytest.mark.parametrize(
    "template", ["", "no blanks", "{a}{b}", "{{a}} is {a}}}, {{", "{a!r} {b:>4} {a:.1} 終わり", "{a:{b}}"]
)
def test_it_fills_a_template_as_format_does(template):
    assert filler(template)(a="{b} {}", b=9) == template.format(a="{b} {}", b=9)
