"""The examples of the library print what the manual shows."""

import doctest
import re

import pytest

from tests.helpers import ROOT


@pytest.mark.parametrize("page", ["README.md", "docs/library.md"])
def test_the_examples(page, service, monkeypatch):
    monkeypatch.chdir(ROOT)
    text = (ROOT / page).read_text().replace("http://127.0.0.1:8000", service.url)
    examples = doctest.DocTestParser().get_doctest(re.sub("```.*", "", text), {}, page, page, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert (failed, tried > 0) == (0, True)
