"""Swagger UI, tried as a newcomer would."""

import re

import pytest


@pytest.mark.parametrize(
    "operation",
    [
        "create_game",
        "list_games",
        "replay_from_seed",
        "create_simulation",
        "create_analysis",
        "get_views",
    ],
)
def test_what_is_filled_in_can_be_executed(visitor, operation):
    page = visitor.page
    page.goto("/docs/")
    route = page.locator(f".opblock[id$='-{operation}']")
    route.locator(".opblock-summary-control").click()
    route.get_by_role("button", name="Try it out").click()
    with page.expect_response(re.compile("/v1/")) as sent:
        route.get_by_role("button", name="Execute").click()
    assert sent.value.ok, sent.value.text()
