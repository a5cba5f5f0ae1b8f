"""For long work in a web process, be it reading many moves or playing them."""

import time


def let_others_run() -> None:
    time.sleep(1e-6)  # under gevent, only a sleep above zero polls the sockets
