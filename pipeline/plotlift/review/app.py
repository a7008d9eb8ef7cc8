"""The review page's routes, and who may call them."""

import mimetypes
import secrets
from collections.abc import Callable
from importlib.resources import files
from urllib.parse import urlsplit

import msgspec
from flask import Blueprint, Flask, Response, abort, request, send_file
from werkzeug.exceptions import HTTPException

from plotlift.batch.inputs import as_text
from plotlift.batch.job import explain
from plotlift.errors import InputError, PlotliftError
from plotlift.limits import MAX_FILE_BYTES
from plotlift.output.tables import plots_of
from plotlift.review.changes import Change
from plotlift.review.downloads import DOWNLOADS
from plotlift.review.figure import OpenFigure
from plotlift.review.folder import ReviewFolder
from plotlift.review.view import view_of

OWN_NAMES = ["127.0.0.1", "localhost"]  # with any port, so that an SSH tunnel works
MAX_REQUEST = 64_000  # bytes; a change is a few numbers and a name
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
STEPS: dict[str, Callable[[OpenFigure, Change], None]] = {
    "change": OpenFigure.change,
    "undo": lambda opened, _: opened.undo(),
    "redo": lambda opened, _: opened.redo(),
    "keep-edits": lambda opened, _: opened.keep_stale_edits(),
    "set-edits-aside": lambda opened, _: opened.set_stale_edits_aside(),
}


def create_app(reviewed: ReviewFolder, secret: str) -> Flask:
    """Everything lies under `/secret/`. A cookie would also go to other users' servers on this machine."""
    mimetypes.add_type("text/javascript", ".js")  # the Windows registry may say otherwise
    app = Flask(__name__, static_url_path=f"/{secret}/static")
    app.config.update(TRUSTED_HOSTS=OWN_NAMES, MAX_CONTENT_LENGTH=MAX_REQUEST)
    app.before_request(lambda: _refuse_others(secret))
    app.after_request(_add_headers)
    app.register_error_handler(Exception, _explain)
    routes = Blueprint("review", __name__, url_prefix=f"/{secret}")

    def open_figure(figure: str) -> OpenFigure:
        if not reviewed.holds(figure):
            abort(404, "there is no such figure in this folder")
        return reviewed.open(figure)

    @routes.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @routes.get("/theme.css")
    def theme() -> Response:
        return Response(files("plotlift.output.report").joinpath("theme.css").read_bytes(), mimetype="text/css")

    @routes.get("/api/figures")
    def figures() -> Response:
        with reviewed.lock:
            return _json({"figures": reviewed.figures(), "folder": as_text(str(reviewed.out)), "limit": MAX_FILE_BYTES})

    @routes.get("/api/figures/<figure>")
    def figure(figure: str) -> Response:
        with reviewed.lock:
            return _json(view_of(open_figure(figure)))

    @routes.get("/api/figures/<figure>/picture.png")
    def picture(figure: str) -> Response:
        path = reviewed.out / figure / "picture.png"
        with reviewed.lock:
            return send_file(path) if reviewed.holds(figure) and path.is_file() else abort(404, "there is no picture")

    @routes.get(f"/api/figures/<figure>/data.<any({', '.join(DOWNLOADS)}):form>")
    def download(figure: str, form: str) -> Response:
        with reviewed.lock:
            record = open_figure(figure).state.record
            if not any(plot.series for plot in plots_of(record)):
                abort(404, "this figure has no values yet")
            return Response(DOWNLOADS[form](record, reviewed.out / figure), mimetype="application/octet-stream")

    @routes.post(f"/api/figures/<figure>/<any({', '.join(map(repr, STEPS))}):step>")
    def step(figure: str, step: str) -> Response:
        change = msgspec.convert(request.get_json(), Change)
        with reviewed.lock:
            opened = open_figure(figure)
            if not change.token or change.token != opened.last_token:  # else only its answer was lost
                if change.revision != opened.revision:
                    abort(409, "the figure has changed meanwhile, so that was not done; this is how it stands now")
                STEPS[step](opened, change)
                opened.last_token = change.token
            return _json(view_of(opened))

    @routes.post("/api/files")
    def add() -> Response:
        if request.mimetype != "application/octet-stream":  # which no form on another site can send
            abort(415)
        if (request.content_length or 0) > MAX_FILE_BYTES:
            abort(413, f"the file is larger than {MAX_FILE_BYTES // 10**6} MB, the limit")
        request.max_content_length = MAX_FILE_BYTES
        with reviewed.lock:
            return _json(reviewed.add(request.args.get("name", ""), request.stream))

    app.register_blueprint(routes)
    return app


def _refuse_others(secret: str) -> None:
    """A link from elsewhere may open the page itself, which holds no data and changes nothing."""
    given, _, rest = request.path[1:].partition("/")
    if not secrets.compare_digest(given.encode(errors="replace"), secret.encode()):
        abort(403, "open the whole address that `plotlift review` printed; it holds a secret")
    origin = request.headers.get("Origin")
    if origin is not None and urlsplit(origin)[:2] != ("http", request.host):
        abort(403, "this server answers only its own page")
    if rest and request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none"):
        abort(403, "this server answers only its own page")


def _add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    return response


def _explain(error: Exception) -> Response:
    """The page keeps a change that got a status from 500, to send it again; a lower one is the last word."""
    match error:
        case HTTPException():
            return _json({"error": error.description}, error.code or 500)
        case InputError() | msgspec.ValidationError():
            return _json({"error": str(error)}, 400)
        case PlotliftError():
            return _json({"error": str(error)}, 503)
        case OSError():
            return _json({"error": f"the output folder cannot be read or written: {error.strerror}"}, 503)
    return _json({"error": explain(error)}, 500)


def _json(content: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content, enc_hook=float), status, mimetype="application/json")
