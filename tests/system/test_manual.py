"""The manual is true."""

import re
import subprocess
from dataclasses import fields

import pytest

from schemas.problems import KINDS
from service.api.routing import ROUTES
from service.settings import Settings
from tests.helpers import ROOT
from tests.servers import program

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_readmes_examples_print_what_it_shows(service):
    """Also on a machine so slow that a wait for the simulation runs out."""
    program("curl"), program("jq")
    blocks = re.findall(r"```console\n(.*?)```", PAGES[0].read_text(), re.DOTALL)
    lines = "".join(blocks).replace("http://127.0.0.1:8000", service.url).splitlines()
    script = "\n".join(line[2:] for line in lines if line.startswith("$ "))
    script = re.sub(r"(/simulations/\S*wait=)\d+", r"\g<1>0.1", script)
    printed = subprocess.check_output(["bash", "-ec", script], text=True, timeout=120)
    assert printed.splitlines() == [line for line in lines if not line.startswith("$ ")] != []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in (h.lower().replace(" ", "-").replace("`", "") for h in headings)


def test_every_setting_route_and_error_is_described():
    operations, api = ((ROOT / "docs" / name).read_text() for name in ("operations.md", "api.md"))
    assert [f.name for f in fields(Settings) if f"{f.name.upper()}`" not in operations] == []
    ends = (route.path.replace("<", "{").split("/")[-1].rstrip(">") for route in ROUTES)
    assert [end for end in ends if f"/{end}" not in api] == []
    assert [code for code in KINDS if f"`{code}`" not in api] == []
