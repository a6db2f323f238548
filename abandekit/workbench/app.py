"""The workbench's addresses. Each reads its request, calls the library, and answers in JSON."""

import hashlib
import json
import mimetypes
from collections.abc import Callable
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, HTMLResponse, Response, StreamingResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from abandekit.drawing.themes import THEMES
from abandekit.formats.catalog import FORMATS, WRITABLE
from abandekit.pages.page import fill_template
from abandekit.records.record import MARKS
from abandekit.rules.variants import VARIANTS
from abandekit.support.errors import AbandekitError
from abandekit.workbench import judging, tasks
from abandekit.workbench.folder import Conflict, Folder, Found, NotInFolder
from abandekit.workbench.jobs import job_lines
from abandekit.workbench.messages import (
    Download,
    FileText,
    GameMessage,
    Mending,
    Saving,
    Shown,
    Stored,
    Typed,
    Watched,
    game_message,
    record_of,
)
from abandekit.workbench.overview import overview

# The site's pages get an origin of their own, from which they cannot reach the workbench.
_SITE_POLICY = {"Content-Security-Policy": "sandbox allow-scripts allow-downloads"}
# Python asks Windows' registry, which may call a script plain text, and a browser then refuses to run it.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html", ".csv": "text/csv"}


def _json(value: object, status: int = 200) -> Response:
    """An answer in JSON. It is ASCII, since the name of a file need not be valid Unicode."""
    return Response(json.dumps(value), status, media_type="application/json")


def _job(task: Callable[..., object], *arguments: object, writes: bool = False) -> Response:
    return StreamingResponse(job_lines(task, *arguments, writes=writes), media_type="application/x-ndjson")


def _in_its_file(found: Found) -> dict[str, Any]:
    # The page's own judgement finds unreadable moves again, but no other fault of the file's text.
    problems = [judging.problem_message(problem) for problem in found.record.problems if problem.move is None]
    return {"stored": found.stored.model_dump(), "problems": problems, "is_alone": found.is_alone}


def build_app(folder: Folder) -> FastAPI:
    for extension, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, extension)
    app = FastAPI(openapi_url=None)
    for package in ("pages", "workbench"):
        app.mount(f"/{package}/static", StaticFiles(packages=[(f"abandekit.{package}", "static")]))
    _add_refusals(app, folder)
    _add_folder(app, folder)
    _add_games(app, folder)
    return app


def _add_refusals(app: FastAPI, folder: Folder) -> None:
    @app.exception_handler(AbandekitError)
    def refuse(request: Request, error: AbandekitError) -> Response:
        answer: dict[str, Any] = {"error": folder.relative(str(error))}
        if not isinstance(error, Conflict):
            return _json(answer, 404 if isinstance(error, NotInFolder) else 422)
        if error.theirs:
            answer |= {"game": game_message(error.theirs.record), "stored": error.theirs.stored.model_dump()}
        return _json(answer, 409)

    @app.exception_handler(RequestValidationError)
    def refuse_shape(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return _json({"error": f"{'.'.join(map(str, first['loc']))}: {first['msg']}"}, 422)

    @app.exception_handler(HTTPException)
    def refuse_address(request: Request, error: HTTPException) -> Response:
        return _json({"error": error.detail}, error.status_code)


def _add_folder(app: FastAPI, folder: Folder) -> None:
    @app.get("/")
    def page() -> Response:
        values = {
            "folder_id": hashlib.sha256(bytes(folder.root)).hexdigest()[:16],
            "variants": list(VARIANTS.values()),
            "formats": {name: (FORMATS[name].extensions or (".json",))[0] for name in WRITABLE},
        }
        return HTMLResponse(
            fill_template(
                "workbench.html", "abandekit.workbench", theme=THEMES["colour"], marks=MARKS, **values
            )
        )

    @app.get("/api/folder")
    def glance(stamp: str = "") -> Response:
        """The folder's overview, or null if nothing has changed since `stamp`."""
        return _json(None if stamp and stamp == folder.stamp() else overview(folder))

    @app.post("/api/files")
    async def upload(request: Request, name: str = "") -> Response:
        file, games = await run_in_threadpool(folder.add_file, name, await request.body())
        return _json({"file": file, "games": games})

    @app.get("/api/text")
    def read_text(file: str) -> Response:
        text, version = folder.text(file)
        return _json({"file": file, "text": text, "version": version})

    @app.post("/api/text")
    def save_text(message: FileText) -> Response:
        folder.save_text(message.file, message.version, message.text)
        return _json({})

    @app.post("/api/publish")
    def publish() -> Response:
        return _job(tasks.publish_site, folder.root, writes=True)

    @app.get("/site/{name:path}")
    def site(name: str) -> Response:
        return FileResponse(folder.site_file(name), headers=_SITE_POLICY)


def _add_games(app: FastAPI, folder: Folder) -> None:
    @app.get("/api/game")
    def read_game(watched: Annotated[Watched, Query()]) -> Response:
        """A game from its file, or null if that has not changed since `stamp`."""
        stamp = folder.stamp(watched.file)
        if stamp == watched.stamp:
            return _json(None)
        found = folder.find(watched)
        return _json({"game": game_message(found.record), "stamp": stamp} | _in_its_file(found))

    @app.post("/api/game")
    def save_game(message: Saving) -> Response:
        saved, notes = folder.save(message)
        return _json({"notes": notes} | _in_its_file(saved))

    @app.post("/api/set-aside")
    def set_aside(stored: Stored) -> Response:
        return _json({"backup": folder.set_aside(stored)})

    @app.post("/api/typed")
    def read_typed(message: Typed) -> Response:
        return _json(game_message(judging.read_typed(message.text, record_of(message.game), message.at)))

    @app.post("/api/judge")
    def judge(message: Shown) -> Response:
        return _json(judging.judgement(record_of(message.game), message.at))

    @app.post("/api/repair")
    def repair(message: Mending) -> Response:
        against = folder.find(message.against).record if message.against else None
        return _job(tasks.find_slips, record_of(message.game), against)

    @app.post("/api/analyse")
    def analyse(game: GameMessage) -> Response:
        return _job(tasks.analyse_game, record_of(game))

    @app.post("/api/download")
    def download(message: Download) -> Response:
        content = judging.download(record_of(message.game), message.at, message.what, message.format)
        return Response(content, media_type="application/octet-stream")
