"""For people: the page for playing, and the one for trying the API."""

import gzip
from importlib.resources import files

from flask import Blueprint, Response, render_template, request, send_from_directory
from jinja2.utils import htmlsafe_json_dumps

from service.api.openapi import document
from service.api.routing import reply, sub_path

WEB = str(files("service") / "web")
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
SWAGGER_UI = {
    "dom_id": "#swagger-ui",
    "layout": "BaseLayout",
    "deepLinking": True,
    "validatorUrl": None,
}

pages = Blueprint("pages", __name__)
# The package's own blueprint fixes its addresses at the start, and so knows no sub-path.
docs = Blueprint("docs", "flask_swagger_ui", "dist", "/docs", template_folder="templates")


@pages.get("/")
@pages.get("/web/<path:name>")
def page(name: str = "index.html") -> Response:
    response = send_from_directory(WEB, name, max_age=0)
    response.vary.add("Accept-Encoding")
    if response.status_code == 200 and request.accept_encodings["gzip"]:
        response.direct_passthrough, response.content_encoding = False, "gzip"
        response.data = gzip.compress(response.data, 6, mtime=0)
    response.headers["Content-Security-Policy"] = POLICY
    response.headers["Referrer-Policy"] = "same-origin"
    return response


@pages.get("/openapi.json")
def openapi() -> Response:
    root = sub_path()
    return reply(document() | ({"servers": [{"url": root}]} if root else {}))


@docs.get("/docs/")
@docs.get("/docs/index.html")
def swagger_ui() -> str:
    root = sub_path()
    config = SWAGGER_UI | {"url": f"{root}/openapi.json"}
    return render_template(
        "index.template.html",
        app_name="cardfold API",
        base_url=f"{root}/docs",
        config_json=htmlsafe_json_dumps(config),
    )
