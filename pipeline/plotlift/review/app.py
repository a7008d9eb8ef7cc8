"""The review page's routes, and who may call them."""

import mimetypes
from importlib.resources import files
from urllib.parse import urlsplit

import msgspec
from flask import Flask, Response, abort, request, send_file
from werkzeug.exceptions import HTTPException

from plotlift.batch.job import explain
from plotlift.errors import PlotliftError
from plotlift.review.changes import Change
from plotlift.review.figure import Sitting
from plotlift.review.folder import Desk
from plotlift.review.view import view_of

OWN_NAMES = ["127.0.0.1", "localhost"]  # with any port, so that an SSH tunnel works
MAX_REQUEST = 64_000  # bytes; a change is a few numbers and a name
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
STEPS = {
    "undo": Sitting.undo,
    "redo": Sitting.redo,
    "keep-edits": Sitting.keep_stale_edits,
    "set-edits-aside": Sitting.set_stale_edits_aside,
}


class Step(msgspec.Struct):
    revision: str


def create_app(desk: Desk) -> Flask:
    mimetypes.add_type("text/javascript", ".js")  # the Windows registry may say otherwise
    app = Flask(__name__)
    app.config.update(TRUSTED_HOSTS=OWN_NAMES, MAX_CONTENT_LENGTH=MAX_REQUEST)
    app.before_request(_refuse_other_sites)
    app.after_request(_add_headers)
    app.register_error_handler(Exception, _explain)

    def sitting_of(figure: str, revision: str | None = None) -> Sitting:
        if not desk.holds(figure):
            abort(404, "there is no such figure in this folder")
        sitting = desk.sitting(figure)
        if revision not in (None, sitting.revision):
            abort(409, "the figure has changed meanwhile, so that was not done; this is how it stands now")
        return sitting

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/theme.css")
    def theme() -> Response:
        return Response(files("plotlift.output.report").joinpath("theme.css").read_bytes(), mimetype="text/css")

    @app.get("/api/figures")
    def figures() -> Response:
        with desk.lock:
            return _json(desk.figures())

    @app.get("/api/figures/<figure>")
    def figure(figure: str) -> Response:
        with desk.lock:
            return _json(view_of(sitting_of(figure)))

    @app.get("/api/figures/<figure>/picture.png")
    def picture(figure: str) -> Response:
        path = desk.out / figure / "picture.png"
        with desk.lock:
            return send_file(path) if desk.holds(figure) and path.is_file() else abort(404, "there is no picture")

    @app.post("/api/figures/<figure>/change")
    def change(figure: str) -> Response:
        asked = msgspec.convert(request.get_json(), Change)
        with desk.lock:
            sitting = sitting_of(figure, asked.revision)
            sitting.change(asked)
            return _json(view_of(sitting))

    @app.post(f"/api/figures/<figure>/<any({', '.join(map(repr, STEPS))}):step>")
    def step(figure: str, step: str) -> Response:
        asked = msgspec.convert(request.get_json(), Step)
        with desk.lock:
            sitting = sitting_of(figure, asked.revision)
            STEPS[step](sitting)
            return _json(view_of(sitting))

    return app


def _refuse_other_sites() -> None:
    """A link from elsewhere may open the page itself, which holds no data and changes nothing."""
    origin = request.headers.get("Origin")
    if origin is not None and urlsplit(origin)[:2] != ("http", request.host):
        abort(403, "this server answers only its own page")
    if request.path != "/" and request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none"):
        abort(403, "this server answers only its own page")


def _add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    return response


def _explain(error: Exception) -> Response:
    match error:
        case HTTPException():
            return _json({"error": error.description}, error.code or 500)
        case PlotliftError() | msgspec.ValidationError():
            return _json({"error": str(error)}, 400)
        case OSError():
            return _json({"error": f"the output folder cannot be read or written: {error.strerror}"}, 500)
    return _json({"error": explain(error)}, 500)


def _json(content: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content, enc_hook=float), status, mimetype="application/json")
