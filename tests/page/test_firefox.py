"""One whole game in Firefox. Playwright drives only a build of its own, so this uses Marionette,
the WebDriver protocol that every Firefox has built in."""

import json
import socket

import pytest

from tests.servers import Process, free_port, listens, program, until

pytestmark = pytest.mark.slow

TEXTS = "return [...document.querySelectorAll(arguments[0])].map(found => found.innerText)"


class Firefox:
    def __init__(self, stream):
        self.stream = stream
        self._receive()  # its greeting
        self.ask("NewSession", timeouts={"implicit": 30_000})

    def _receive(self):
        size = b"".join(iter(lambda: self.stream.read(1).strip(b":"), b""))
        return json.loads(self.stream.read(int(size)))

    def ask(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters])
        self.stream.write(f"{len(message)}:{message}".encode())
        self.stream.flush()
        *_, error, result = self._receive()
        assert not error, error
        return result.get("value")

    def run(self, script, *args):
        return self.ask("ExecuteScript", script=script, args=args)

    def texts(self, selector):
        return self.run(TEXTS, selector)

    def wait_for(self, selector, text):
        until(lambda: text in "".join(self.texts(selector)))

    def click(self, selector):
        [element] = self.ask("FindElement", using="css selector", value=selector).values()
        self.ask("ElementClick", id=element)


@pytest.fixture
def firefox(tmp_path):
    binary, port = program("firefox-esr", "firefox"), free_port()
    (tmp_path / "user.js").write_text(f'user_pref("marionette.port", {port});')
    command = [binary, "--headless", "--marionette", "--no-remote", "--profile", tmp_path]
    with Process(command, tmp_path / "firefox.log", HOME=tmp_path):
        until(lambda: listens(port), 60)
        with (
            socket.create_connection(("127.0.0.1", port), 60) as line,
            line.makefile("rwb") as stream,
        ):
            yield Firefox(stream)


def test_a_game_is_played_to_its_end(firefox, service, live):
    firefox.ask("Navigate", url=service.url)
    firefox.run("""localStorage["cardfold.pace"] = '"instant"'""")
    firefox.click("[aria-label='12 Days'] .primary")
    for verb in ["Give", "Bid"] * 12:
        firefox.wait_for(".prompt.yours", verb)
        firefox.click(".hand [aria-disabled=false]")
        firefox.click(".controls .primary[aria-disabled=false]")

    scores = until(lambda: firefox.texts(".score td:last-child"))
    game_id = firefox.run("return location.hash").rpartition("/")[2]
    assert scores == [str(n) for n in live.get(f"/v1/games/{game_id}").ok["result"]["scores"]]
