"""Who may read /metrics."""

import pytest

from tests.client import Api
from tests.servers import CARDFOLD, Process, free_port, listens, until

KEYS = [{"X-API-Key": "secret"}, {"Authorization": "Bearer secret"}]


@pytest.mark.parametrize(
    ("settings", "environ"),
    [
        ({"trusted_proxies": 1}, {}),
        ({}, {"HTTP_X_FORWARDED_FOR": "127.0.0.1"}),
        ({}, {"REMOTE_ADDR": "192.0.2.1"}),
    ],
)
def test_a_proxy_or_a_stranger_needs_the_operators_key(api_with, settings, environ):
    def status(headers=(), **more):
        client = api_with(api_key="other", **settings, **more).target.test_client()
        return client.get("/metrics", headers=dict(headers), environ_base=environ).status_code

    assert (status(), status(operator_key="secret")) == (403, 401)
    assert status({"X-API-Key": "other"}, operator_key="secret") == 401
    assert [status(key, operator_key="secret") for key in KEYS] == [200, 200]


@pytest.mark.slow
@pytest.mark.parametrize(("host", "status"), [("127.0.0.1", 200), ("0.0.0.0", 401)])
def test_only_a_server_on_loopback_alone_asks_for_none(tmp_path, redis_url, host, status):
    port, settings = free_port(), {"REDIS_URL": redis_url, "CARDFOLD_OPERATOR_KEY": "secret"}
    command = [CARDFOLD, "web", "--host", host, "--port", port, "--workers", 1]
    with Process(command, tmp_path / "log", **settings):
        until(lambda: listens(port))
        api = Api(f"http://127.0.0.1:{port}")
        assert api.get("/metrics", headers={"Host": "localhost"}).status == status
        assert [api.get("/metrics", headers=key).status for key in KEYS] == [200, 200]
