"""The examples of `docs/python.md`."""

import doctest
import pathlib
import re

PAGE = pathlib.Path(__file__).parents[3] / "docs/python.md"


def test_examples():
    session = "\n".join(re.findall(r"```pycon\n(.*?)```", PAGE.read_text(), re.DOTALL))
    examples = doctest.DocTestParser().get_doctest(session, {}, PAGE.name, str(PAGE), 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted > 0
    assert failed == 0
