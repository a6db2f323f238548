"""The web application. It serves the page, its scripts and the published site, and each call at `api/NAME`."""

import hashlib
import json
import mimetypes
from contextlib import nullcontext
from pathlib import Path
from threading import Lock

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from abandekit.pages.rendering import Progress
from abandekit.support.errors import AbandekitError
from abandekit.workbench.calls import Answer
from abandekit.workbench.folder import NotInFolder
from abandekit.workbench.jobs import job_lines
from abandekit.workbench.regions import whole_page
from abandekit.workbench.service import CALLS, Service

# The sandbox gives the published site a separate origin, so that its scripts cannot call the workbench.
_SITE_POLICY = {"Content-Security-Policy": "sandbox allow-scripts allow-downloads"}
# On Windows, Python takes media types from the registry, which may list .js as plain text. A browser refuses
# to run such a script.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html", ".csv": "text/csv"}


def _json(value: object, status: int = 200) -> Response:
    """Return a JSON response. It is escaped to ASCII, because a file's name need not be valid Unicode."""
    return Response(json.dumps(value), status, media_type="application/json")


def _in_a_worker(progress: Progress, root: Path, name: str, body: bytes) -> Answer | None:
    """Answer a long call. This runs in a separate process, which needs a new service."""
    service = Service(root, progress)
    try:
        return service.answer(name, body)
    except AbandekitError as error:
        raise AbandekitError(service.refusal(error)) from None


def build_app(service: Service) -> Starlette:
    for extension, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, extension)
    root, writing = service.folder.root, Lock()

    def page(request: Request) -> Response:
        folder_id = hashlib.sha256(bytes(root)).hexdigest()[:16]
        html = whole_page("workbench.html", base="", folder_id=folder_id, capabilities=service.capabilities)
        return HTMLResponse(html)

    def site(request: Request) -> Response:
        return FileResponse(service.folder.site_file(request.path_params["name"]), headers=_SITE_POLICY)

    def answer(name: str, body: bytes) -> Response:
        with writing if CALLS[name].writes else nullcontext():
            return _json(service.answer(name, body))

    async def call(request: Request) -> Response:
        name, body = request.path_params["name"], await request.body()
        if name not in CALLS:
            raise NotInFolder("the workbench has no such call")
        if CALLS[name].is_long:
            lines = job_lines(_in_a_worker, root, name, body, writes=CALLS[name].writes)
            return StreamingResponse(lines, media_type="application/x-ndjson")
        return await run_in_threadpool(answer, name, body)

    def refuse(request: Request, error: Exception) -> Response:
        assert isinstance(error, AbandekitError)
        return _json({"error": service.refusal(error)}, 404 if isinstance(error, NotInFolder) else 422)

    scripts = [
        Mount(f"/{package}/static", StaticFiles(packages=[(f"abandekit.{package}", "static")]))
        for package in ("pages", "workbench")
    ]
    routes = [
        Route("/", page),
        Route("/site/{name:path}", site),
        Route("/api/{name}", call, methods=["POST"]),
    ]
    return Starlette(routes=[*scripts, *routes], exception_handlers={AbandekitError: refuse})
