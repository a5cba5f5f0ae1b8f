"""A person at the page, who knows it by its labels."""

import re

from playwright.sync_api import expect

from tests.servers import until

KEEP_TICKET = """ticket => {
  const others = JSON.parse(localStorage["cardfold.tickets"] ?? "[]");
  localStorage["cardfold.tickets"] = JSON.stringify([ticket, ...others]);
}"""


class Visitor:
    def __init__(self, page, pace):
        self.page, self.pace, self.errors, self._tolerated = page, pace, [], []
        set_pace = f"localStorage['cardfold.pace'] = '\"{pace}\"'"
        page.add_init_script(f"if (location.host) {set_pace}")  # a blank page has no storage
        page.on("console", self._on_console)
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.heading = page.get_by_role("heading", level=1)
        self.contact = page.locator("#contact")
        self.caption = page.locator(".caption")
        self.log = page.locator(".log")
        self.problem = page.get_by_role("alert")
        self.score = page.get_by_role("table", name="Final score")
        self.slider = page.get_by_role("slider")
        self.cards = page.get_by_role("toolbar", name="Your hand").get_by_role("button")
        self.my_turn = page.locator(".prompt.yours")

    def _on_console(self, message):
        is_tolerated = any(text in message.text for text in self._tolerated)
        if message.type in ("error", "warning") and not is_tolerated:
            self.errors.append(message.text)

    def tolerate(self, *texts):
        """Chromium itself logs every request that fails, even one that the page handles."""
        self._tolerated += texts

    def new_tab(self):
        tab = Visitor(self.page.context.new_page(), self.pace)
        tab.errors, tab._tolerated = self.errors, self._tolerated
        return tab

    def wait_until(self, condition):
        """Playwright runs a test's handlers only while it is being called."""
        until(lambda: self.page.evaluate("true") and condition())

    def open(self, route):
        self.page.goto(f"/#{route}")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def seat(self, number):
        return self.page.locator(f".seat[data-seat='{number}']")

    def rows(self, title):
        return self.page.get_by_role("region", name=title).locator("li[data-key]")

    def upload(self, content):
        self.open("/replay")
        file = {"name": "game.json", "mimeType": "application/json", "buffer": content}
        self.field("Record").set_input_files(file)

    def fill(self, fields):
        for label, value in fields.items():
            self.field(label).wait_for(state="attached")
            if not self.field(label).is_visible():
                self.page.get_by_text("House rules").click()
            if self.field(label).evaluate("field => field.tagName") == "SELECT":
                self.field(label).select_option(str(value))
            elif isinstance(value, bool):
                self.field(label).set_checked(value)
            else:
                self.field(label).fill(str(value))

    def open_table(self, game, fields):
        self.open(f"/new/{game}")
        self.button("Open the table").wait_for()
        self.fill({"Seed": "page"} | fields)
        self.button("Open the table").click()
        self.page.locator(".felt").wait_for()

    def join(self, address, name):
        self.page.goto(address)
        self.field("Your name").fill(name)
        self.button("Take a seat").click()

    def keep_ticket(self, game, seat=0):
        """Hold a seat of a game that was made through the API. Seat 0 also owns it."""
        ticket = {"id": game.id, "game": game.created["game"], "token": game.tokens[seat], "at": 0}
        if self.page.url == "about:blank":
            self.open("/replay")
        self.page.evaluate(KEEP_TICKET, ticket | ({} if seat else {"owner": game.owner}))

    def sit_at(self, game, seat=0):
        self.keep_ticket(game, seat)
        self.open(f"/game/{game.id}")
        self.my_turn.wait_for()

    @property
    def game_id(self):
        return re.search(r"/game/(\w+)", self.page.url)[1]

    def hand(self, picked=False):
        within = ".hand [aria-pressed=true]" if picked else ".hand"
        labels = "cards => cards.map(card => Number(card.ariaLabel))"
        return self.page.locator(f"{within} .card").evaluate_all(labels)

    def move(self):
        """Make the first move on offer, if the game is not over. Returns whether it was not."""
        self.my_turn.or_(self.score).wait_for()
        if self.score.is_visible():
            return False
        playable = self.page.locator(".hand [aria-disabled=false]")
        if playable.count():
            playable.first.dispatch_event("click")
        self.page.locator(".controls button[aria-disabled=false]").first.dispatch_event("click")
        return True

    def play_to_the_end(self):
        while self.move():
            pass

    def expect_scores(self, scores):
        expect(self.score.locator("td:last-child")).to_have_text([str(n) for n in scores])
