"""What the tests of real processes share."""

import re

from tests.helpers import ROOT

MANUAL = (ROOT / "docs/redis.md").read_text()
ACL = re.search(r"^ACL SETUSER cardfold on >\S+ (.*)", MANUAL, re.M)[1]
