"""The HTTP API. Routes are thin: they read a request, ask the table or the store, and reply."""

from importlib import import_module
from threading import BoundedSemaphore, Event, Thread

from flask import Flask
from werkzeug.middleware.proxy_fix import ProxyFix

from service.api import errors, origins
from service.api.call import Context
from service.api.observer import Observer
from service.api.pages import docs, pages
from service.api.routing import ROUTES
from service.settings import Settings
from service.storage import Store

WITH_ROUTES = (
    "games history seats views stream feed replays queued players contests rules monitoring"
)
for name in WITH_ROUTES.split():
    import_module(f"{__name__}.{name}")


def create_app(settings: Settings) -> Flask:
    app, store = Flask("cardfold", static_folder=None), Store(settings)
    app.url_map.strict_slashes = app.url_map.merge_slashes = False  # a redirect would be HTML
    app.url_map.redirect_defaults = False
    trusted, inner = settings.trusted_proxies, app.wsgi_app
    forwarded = ProxyFix(inner, x_for=trusted, x_proto=0, x_prefix=1) if trusted else inner
    app.wsgi_app = observer = Observer(forwarded, store.vitals)  # type: ignore[method-assign]
    context = Context(settings, store, observer, BoundedSemaphore(settings.max_long_replays))
    for route in ROUTES:
        route.add_to(app, context)
    app.register_blueprint(pages)
    app.register_blueprint(docs)
    app.register_error_handler(Exception, errors.report)
    origins.allow(app, settings.cors_origins)
    stopped = Event()
    Thread(target=store.uptime.keep_beating, args=("web", stopped), daemon=True).start()
    app.extensions["cardfold"] = context
    app.extensions["on_stop"] = [stopped.set, store.notifier.close, observer.flush]
    return app
