"""What the tests of the page share."""

PHONE = {"width": 340, "height": 700}
TOO_WIDE = "document.documentElement.scrollWidth > innerWidth"
