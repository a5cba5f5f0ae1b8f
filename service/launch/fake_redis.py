"""fakeredis on a Unix socket, for `cardfold serve --in-memory` and the tests."""

import socket
import sys
from pathlib import Path
from typing import Any

from fakeredis import TcpFakeServer


class UnixFakeServer(TcpFakeServer):
    """It asks for no password, so on a port it would be open to every user of the machine."""

    address_family = socket.AF_UNIX
    request_queue_size = 128

    def get_request(self) -> tuple[socket.socket, Any]:
        # It tells its clients apart by their addresses, and a Unix socket's have none.
        return self.socket.accept()[0], ("local", next(self.client_ids))


if __name__ == "__main__":
    path: Any = sys.argv[1]
    Path(path).unlink(missing_ok=True)
    server = UnixFakeServer(path)
    server.daemon_threads = True
    server.serve_forever()
