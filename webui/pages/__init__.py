"""The pages. `layouts` says what each shows, `frames` keeps it live, and `sheets` are what a tap opens."""

from flask import Flask

from webui.pages import assets, routes, sheets


def register(app: Flask) -> None:
    for part in (routes, sheets, assets):
        app.register_blueprint(part.routes)
    app.after_request(assets.compress)
