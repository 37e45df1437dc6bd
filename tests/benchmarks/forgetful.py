"""The `livehouse` command, with a gate that remembers only names and what the rules say.

The mocks repeat their lines and comments, which a model and a crowd do not.
"""

from livehouse.cli import main
from livehouse.rules.compiled import CompiledShow

_compile = CompiledShow.__init__


def _compile_forgetfully(self, *arguments):
    _compile(self, *arguments)
    cached = self.screen
    self.screen = lambda text, limit, what="": (cached if what == "name" else self._screen)(text, limit, what)
    self.written.text, self.written.said = self.written._text, self.written._said


def forget():
    CompiledShow.__init__ = _compile_forgetfully


if __name__ == "__main__":
    forget()
    main()
