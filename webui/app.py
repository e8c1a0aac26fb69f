"""The Flask app."""

import logging
from collections.abc import Collection

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException

from rules.core.refusals import Refusal
from rules.core.values import MAX_COMMAND_BYTES
from webui import api, guard, pages
from webui.host import Box, Host
from webui.streams import Slots

logger = logging.getLogger(__name__)


def create_app(host: Host, box: Box, names: Collection[str], max_streams: int) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_COMMAND_BYTES
    app.extensions.update(host=host, box=box, slots=Slots(max_streams))
    guard.protect(app, names)
    app.register_blueprint(api.routes)
    pages.register(app)
    app.register_error_handler(Exception, _failed)
    return app


def _failed(error: Exception) -> Response:
    if isinstance(error, Refusal):
        needs = {"needs": error.needs} if error.needs else {}
        return api.as_json({"error": {"code": error.code, "message": error.message, **needs}}, error.status)
    if isinstance(error, HTTPException):
        code = error.name.lower().replace(" ", "_")
        return api.as_json({"error": {"code": code, "message": error.description}}, error.code or 500)
    logger.error("%s %s failed", request.method, request.path, exc_info=error)
    message = "Starturn hit a fault of its own. Nothing was changed; the box's log has the details."
    return api.as_json({"error": {"code": "internal", "message": message}}, 500)
