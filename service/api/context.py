"""What every route can reach."""

from dataclasses import dataclass
from threading import BoundedSemaphore

from flask import current_app

from service.api.observer import Observer
from service.settings import Settings
from service.storage import Store


@dataclass(frozen=True)
class Context:
    settings: Settings
    store: Store
    observer: Observer
    long_replays: BoundedSemaphore


def context() -> Context:
    found: Context = current_app.extensions["cardfold"]
    return found
