"""The HTTP API. Routes are thin: they read a request, ask the table or the store, and reply."""

from threading import BoundedSemaphore, Event, Thread

from flask import Flask

from service.api import errors, origins
from service.api.analyses import analyses
from service.api.context import Context
from service.api.feed import feed
from service.api.games import games
from service.api.history import history
from service.api.monitoring import monitoring
from service.api.observer import Observer
from service.api.pages import docs, pages
from service.api.proxies import Forwarded
from service.api.replays import replays
from service.api.rules import rules
from service.api.seats import seats
from service.api.simulations import simulations
from service.api.stream import stream
from service.api.views import views
from service.settings import Settings
from service.storage import Store

BLUEPRINTS = (
    games,
    views,
    seats,
    history,
    stream,
    feed,
    replays,
    simulations,
    analyses,
    rules,
    monitoring,
    pages,
    docs,
)


def create_app(settings: Settings) -> Flask:
    app, store = Flask("cardfold", static_folder=None), Store(settings)
    app.url_map.strict_slashes = app.url_map.merge_slashes = False  # a redirect would be HTML
    for blueprint in BLUEPRINTS:
        app.register_blueprint(blueprint)
    app.register_error_handler(Exception, errors.report)
    origins.allow(app, settings.cors_origins)
    observer = Observer(Forwarded(app.wsgi_app, settings.trusted_proxies), store.vitals)
    app.wsgi_app = observer  # type: ignore[method-assign]
    long_replays = BoundedSemaphore(settings.max_long_replays)
    app.extensions["cardfold"] = Context(settings, store, observer, long_replays)
    stopped = Event()
    Thread(target=store.uptime.keep_beating, args=("web", stopped), daemon=True).start()
    app.extensions["on_stop"] = [stopped.set, store.notifier.close, observer.flush]
    return app
