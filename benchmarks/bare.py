"""The least that a move could cost: a Flask route that reads one key and appends one event."""

import os
import sys

from gevent import monkey

monkey.patch_all()

from flask import Flask, Response, jsonify, request  # noqa: E402

from service.launch.listener import listen  # noqa: E402
from service.server import Server  # noqa: E402
from service.settings import Settings  # noqa: E402
from service.store.connection import connect  # noqa: E402


def create_app() -> Flask:
    app, redis = Flask("bare"), connect(os.environ["REDIS_URL"], Settings.redis_connections)

    @app.post("/v1/games/<game>/moves")
    def move(game: str) -> Response:
        redis.get(f"bare:{game}")
        redis.xadd(f"bare:{game}:events", {"event": request.get_data()})
        return jsonify(ok=True)

    return app


Server(create_app, listen("127.0.0.1", int(sys.argv[1])), 1, Settings.max_connections).run()
