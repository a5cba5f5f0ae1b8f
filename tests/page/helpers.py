"""What the tests of the page share."""

PHONE = {"width": 340, "height": 700}
SMALL_PHONE = {"width": 360, "height": 640}
ON_ITS_SIDE = {"width": 640, "height": 360}
TOO_WIDE = "document.documentElement.scrollWidth > innerWidth"
