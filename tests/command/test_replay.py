import json
import subprocess
import sys
from pathlib import Path

import pytest

from cardfold.cli import main
from tests.helpers import ROOT, cardfold, vectors

TRANSCRIPTS = {
    "war": "--players 3 --option wars_to_win=2",
    "twelve_days": "--players 5",
    "twelve_days_of_christmas": "--players 3",
}
CASE = vectors("twelve_days")[0]
RECORD = CASE["game"] | {"players": [{"name": "Éva"}] * 3, "moves": CASE["moves"]}


@pytest.mark.parametrize("game", TRANSCRIPTS)
def test_a_change_of_rules_shows_in_a_transcript(game):
    kept = Path(__file__).with_name("transcripts") / f"{game}.txt"
    assert (
        cardfold("replay", game, "--seed", 42, *TRANSCRIPTS[game].split()).stdout
        == kept.read_text()
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_record_as_any_editor_saved_it(tmp_path, encoding):
    text = json.dumps(RECORD, indent=1, ensure_ascii=False).replace("\n", "\r\n")
    (file := tmp_path / "record.json").write_bytes(text.encode(encoding))
    assert json.loads(cardfold("replay", file, "--json").stdout) == CASE["result"]
    assert "Éva (0) gives 12" in cardfold("replay", "-", input=file.read_bytes()).stdout


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{\n"game": "war",\n}', "line 3, column 1: Expecting property name"),
        (b"", "The file is empty"),
        (b"[]", "must be a JSON object"),
        (b'{\n"seed": "\xe9"}', "line 2: this is not UTF-8"),
        (
            b'{"game": "war", "seed": 1,\n"players": ["random",\n"rnadom"]}',
            "line 3: players.1.kind",
        ),
        (b'{"game": "war", "seed": 1, "players": ["random", "x.py:choose"]}', "players.1.kind"),
        (
            b'{"game": "war", "seed": 1, "players": 2, "moves": [\n'
            b'{"seat": 0, "type": "flip"},\n{"seat": 0, "type": "flip"}]}',
            "line 3: Move 1 cannot be made",
        ),
    ],
)
def test_a_broken_record_gets_the_line_and_the_cause(tmp_path, content, message):
    (file := tmp_path / "record.json").write_bytes(content)
    ran = cardfold("replay", file, "--json")
    assert (ran.exit_code, ran.stdout, message in ran.stderr) == (1, "", True), ran.stderr


def test_a_layout_from_a_file(tmp_path):
    (file := tmp_path / "layout.json").write_text('{"hands": [\n["A♠"],\n["k"]]}', "utf-16")
    command = ("replay", "war", "--players", 2, "--layout", file)
    assert "Won by Seat 0 in round 1." in cardfold(*command).stdout
    file.write_text('{"hands": [\n["AS"],\n["X"]]}')
    assert "layout.json, line 3: layout.hands.1.0" in cardfold(*command).stderr


def test_a_record_cut_short_stops_unless_bots_are_named(tmp_path):
    (file := tmp_path / "record.json").write_text(json.dumps(RECORD | {"moves": CASE["moves"][:4]}))
    assert cardfold("replay", file).stdout.endswith("Unfinished. To move: Éva (1), Éva (2)\n")
    assert "Won by" in cardfold("replay", file, "--players", "random,greedy,random").stdout


def test_a_deal_is_picked_from_a_file_of_records(tmp_path):
    file, flags = tmp_path / "records", ("12 Days", "--players", 3, "--seed", 1)
    cardfold("simulate", *flags, "--games", 5, "--first-deal", 1, "--jobs", 1, "--records", file)
    expected = cardfold("replay", *flags, "--deal", 3).stdout
    assert cardfold("replay", file, "--deal", 3).stdout == expected != ""
    assert cardfold("replay", "-", "--deal", 3, input="\n" + file.read_text()).stdout == expected
    assert (
        "no deal 9. Its records are of deals 1 to 5" in cardfold("replay", file, "--deal", 9).stderr
    )
    assert "Pick one with --deal" in cardfold("replay", file).stderr


@pytest.mark.parametrize("command", ["replay", "analyse"])
def test_an_export_or_the_feed_is_not_taken_for_a_record(command):
    export = (ROOT / "tests/release/da72aaa/export.ndjson").read_text()
    fed = {"id": "0" * 32, "finished_at": "2026-01-01T00:00:00.000Z", "record": RECORD}
    for text, told in {
        export: "is an export",
        export.splitlines()[0]: "is an export",
        json.dumps(fed, indent=2): "is from the feed",
        f"{json.dumps(fed)}\n" * 2: "is from the feed",
        json.dumps({"games": [fed], "next": "", "more": False}): "is from the feed",
    }.items():
        assert told in cardfold(command, "-", input=text).stderr


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ([" ", "\u200b", "\u3164\u200d"], ["Seat 0", "Seat 1", "Seat 2"]),
        (["Bo", " bo\u200b", "A  b"], ["Bo (0)", "bo (1)", "A b"]),
        (["É", "E\u0301", "É (0)"], ["É (0)", "E\u0301 (1)", "É (0) (2)"]),
        ([None, "Seat 0", "\u202eBo\u2066\u2028x"], ["Seat 0 (0)", "Seat 0 (1)", "Bo x"]),
        (["👩\u200d👧", "می\u200cروم", "Ζωή"], ["👩\u200d👧", "می\u200cروم", "Ζωή"]),
    ],
)
def test_names_are_shown_so_that_they_can_be_told_apart(typed, shown):
    body = {"game": "twelve_days", "seed": "\x9b2J\u202e", "players": [{"name": n} for n in typed]}
    printed = cardfold("replay", "-", input=json.dumps(body)).stdout
    assert printed.endswith(f"To move: {', '.join(shown)}\n")
    assert 'seed "\\u009b2J\\u202e"' in printed


@pytest.mark.parametrize("command", ["", *main.commands])
def test_help_has_an_example(command):
    assert f" cardfold {command}" in cardfold(*command.split(), "--help").stdout.split("Example")[1]


def test_help_loads_nothing_heavy():
    heavy = "{'flask', 'marshmallow', 'numpy', 'redis', 'rich'}"
    script = f"import sys, workers.cli; sys.exit(sorted({heavy} & set(sys.modules)) or None)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
