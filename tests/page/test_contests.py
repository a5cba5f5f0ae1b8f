"""One's games on another device, and a contest from the page."""

import re

from playwright.sync_api import expect

from tests.page.helpers import PHONE, TOO_WIDE

MARKUP = "<img src=x onerror=alert(1)>"


def test_my_games_follow_me_by_a_link_or_my_key(new_visitor):
    laptop, phone, tablet = new_visitor(), new_visitor(), new_visitor()
    laptop.open("/")
    laptop.page.get_by_role("article", name="12 Days", exact=True).get_by_text("Play now").click()
    expect(laptop.my_turn).to_be_visible()
    hand = laptop.hand()
    laptop.open("/me")
    link, key = (laptop.field(label).input_value() for label in ("Your link", "Your key"))
    phone.open(link.partition("#")[2] + ").")
    tablet.open("/me")
    tablet.fill({"A key or link from another device": f" {key} "})
    tablet.button("Use it").click()
    for device in (phone, tablet):
        device.link("Resume").click()
        expect(device.my_turn).to_be_visible()
        assert device.hand() == hand and key not in device.page.url
    phone.tolerate("status of 401"), tablet.tolerate("status of 401")
    laptop.button("Get a new key").click()
    laptop.button("Replace it").press("Enter")
    expect(laptop.field("Your key")).not_to_have_value(key)
    phone.page.reload()
    expect(phone.page.get_by_text("You are watching this game.")).to_be_visible()


def test_a_host_makes_one_a_person_plays_by_hand_and_its_table_is_live(new_visitor):
    host, guest = new_visitor(), new_visitor(viewport=PHONE)
    host.open("/contests")
    host.field("Game").select_option("twelve_days_of_christmas")
    host.page.get_by_text("House rules").click()
    host.fill({"Name": MARKUP, "Games": 2, "House bots": "greedy, random"})
    host.fill({"Hand size": 13})  # too many for one play, so no game ends before the guest moves
    host.button("Make the contest").click()
    expect(host.heading).to_have_text(MARKUP)
    guest.open(host.field("Link for entrants, with the code").input_value().partition("#")[2])
    guest.fill({"Your name": MARKUP})
    guest.button("Enter and play by hand").click()
    table = host.page.get_by_role("table", name="Standings")
    expect(table).to_contain_text(MARKUP)
    assert not guest.page.evaluate(TOO_WIDE)
    host.button("Start").click()
    for _ in range(2):
        expect(guest.my_turn).to_be_visible()
        guest.play_to_the_end()
        expect(guest.button("Rematch")).to_have_count(0)
        expect(guest.link("Back to the contest")).to_be_visible()
    expect(host.page.locator(".progress")).to_contain_text("Finished · 2 of 2 games")
    expect(table.get_by_role("row").nth(1)).to_contain_text(re.compile(r"\+\d+.*%20$"))
    host.page.get_by_role("main").get_by_role("link", name="Replay").first.click()
    expect(host.slider).to_be_visible()
