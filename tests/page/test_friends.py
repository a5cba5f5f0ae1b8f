"""Several browsers at one table."""

import re

from playwright.sync_api import expect

from tests.client import Api

HOSTILE = "<img src=x onerror=alert(1)>"


def invitation(host):
    return host.field("Invite friends with this link").input_value()


def test_two_browsers_play_by_invitation_and_again(new_visitor, live):
    host, guest = new_visitor(), new_visitor()
    host.open_table("war", {"Your name": "Éva", "Max rounds": 3})
    assert invitation(host).endswith(f"/#/game/{host.game_id}")
    guest.join(invitation(host), "Nikos")
    expect(host.seat(1)).to_contain_text("Nikos")
    expect(guest.seat(0)).to_contain_text("Éva")

    while host.move():
        guest.move()
    first = host.game_id
    cards_left = live.get(f"/v1/games/{first}").ok["result"]["cards_left"]
    host.expect_scores(cards_left)
    guest.expect_scores(cards_left)

    host.button("Rematch").click()
    guest.button("Join the rematch").click()
    guest.button("Flip").click()
    expect(host.log).to_contain_text("Nikos flips")
    assert host.game_id == guest.game_id != first


def test_a_stranger_joins_from_the_lobby_and_a_bot_takes_the_last_seat(new_visitor):
    host, guest, onlooker = new_visitor(), new_visitor(), new_visitor()
    host.open_table("twelve_days", {"Your name": "Lobbyist", "List in the lobby": True})
    guest.open("/")
    guest.page.get_by_role("listitem").filter(has_text="Lobbyist").get_by_text("Join").click()
    guest.button("Take a seat").click()
    expect(host.page.locator(".chairs .free")).to_have_count(1)
    expect(guest.button("Start now")).to_have_count(0)
    host.button("Start now").click()

    guest.cards.last.click()
    host.move()
    expect(guest.log).to_contain_text("Lobbyist gives a card.")
    assert len(guest.hand(picked=True)) == 1, "another's move must not undo a pick"

    onlooker.page.goto(host.page.url)
    expect(onlooker.page.locator(".backs")).to_have_count(3)
    expect(onlooker.page.locator(".felt [data-value]")).to_have_count(0)


def test_names_and_seeds_stay_text(visitor):
    fields = {"Your name": HOSTILE, "Seed": HOSTILE, "Max rounds": 1, "List in the lobby": True}
    markup = visitor.page.locator("main img")
    visitor.open_table("war", fields)
    expect(visitor.page.get_by_role("list", name="Seats")).to_contain_text(HOSTILE)
    expect(markup).to_have_count(0)

    visitor.button("Start now").click()
    visitor.play_to_the_end()
    expect(visitor.score).to_contain_text(HOSTILE)
    expect(markup).to_have_count(0)

    visitor.link("Watch the replay").click()
    visitor.button("To the end").click()
    expect(visitor.log).to_contain_text(f"{HOSTILE} flips")
    expect(visitor.page.locator(".seed")).to_contain_text(HOSTILE)
    expect(markup).to_have_count(0)


def test_a_game_goes_on_after_the_server_was_away(new_visitor, own_server):
    with own_server() as server:
        host, guest = new_visitor(server.url), new_visitor(server.url)
        for visitor in (host, guest):
            visitor.tolerate("net::ERR_")
        host.open_table("war", {})
        guest.join(invitation(host), "Nikos")
        host.move()
        expect(guest.log).to_contain_text("Player 1 flips")

        server.kill()
        expect(host.page.get_by_text("Reconnecting…")).to_be_visible()
        server.start()
        expect(guest.my_turn).to_have_text("Flip your top card.")
        guest.move()
        expect(host.log).to_contain_text("Nikos flips")
        expect(host.log.get_by_text("You flip")).to_have_count(1)


def test_an_invitation_may_end_in_stray_punctuation(visitor, live):
    game = live.create("war", ["human", "open", "open"])
    for stray in (".", "/", ").", "/."):
        visitor.open("/new/12 Days of Christmas")
        expect(visitor.heading).to_have_text("12 Days of Christmas")
        visitor.open(f"/game/{game.id}{stray}")
        expect(visitor.button("Take a seat")).to_be_visible()
    visitor.button("Take a seat").click()
    assert invitation(visitor).endswith(game.id)


def test_after_a_rematch_is_closed_the_others_can_ask_for_another(new_visitor, live):
    host, guest, slow = (new_visitor() for _ in range(3))
    game = live.create("war", 3, options={"max_rounds": 1}, move_seconds=600).play()
    for seat, visitor in enumerate([host, guest, slow]):
        visitor.tolerate("status of 404")
        visitor.keep_ticket(game, seat)
        visitor.open(f"/game/{game.id}")
    host.button("Rematch").click()
    guest.button("Join the rematch").click()
    guest.my_turn.wait_for()
    slow.button("Join the rematch").wait_for()
    host.button("Close the table").click()
    host.button("Close it").click()

    expect(guest.page).to_have_title("This table has been closed · cardfold")
    slow.button("Rematch").wait_for()
    guest.page.reload()
    guest.link("Back to the last game").click()
    guest.button("Rematch").click()
    slow.button("Join the rematch").click()
    slow.button("Flip").click()
    expect(guest.log).to_contain_text("Player 3 flips")


def test_the_clock_is_back_as_soon_as_the_server_is(new_visitor, own_server):
    with own_server() as server:
        visitor = new_visitor(server.url)
        visitor.tolerate("net::ERR_")
        visitor.sit_at(Api(server.url).create("war", 2, move_seconds=600))
        server.kill()
        expect(visitor.contact).to_contain_text("No contact")
        expect(visitor.page.get_by_role("timer")).to_have_count(0)
        with visitor.page.expect_response("**/v1/games/*") as first:
            server.start()
        assert first.value.url.endswith("wait=0")
        expect(visitor.contact).to_be_empty()
        expect(visitor.page.get_by_role("timer")).to_contain_text(re.compile("9:5|10:00"))
        visitor.page.close()
