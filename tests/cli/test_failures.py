"""Bad input, closed pipes and Ctrl-C end cleanly, and lose nothing."""

import gzip
import os
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from abandekit.cli import output as progress
from tests.support import PROGRAM, ods, run, zipped

GAME = "records/rulebook-game.agn"
MIB = 2**20
posix = pytest.mark.skipif(
    sys.platform != "linux", reason="needs Linux's signals, named pipes, links or modes"
)


@pytest.mark.parametrize(
    ("name", "content", "status", "words"),
    [
        ("a.agn", b"", 2, "no game found"),
        ("a.yaml", b"# nothing", 2, "no game found"),
        ("a.csv", b"White,Black,Moves\n", 2, "no game found"),
        ("a.json", b'{"version": 1, "games": []}', 2, "no game found"),
        ("a.json", b'{"games": 7}', 2, "no game found"),
        ("a.json", b'{"header": {"game": {"name": "Hex"}}}', 2, "of other games"),
        ("a.json", b'[{"moves": ["d4"', 1, "not valid JSON"),
        ("a.json", b"[[1]]", 1, "must be a mapping"),
        ("a.agn", bytes(range(256)) * 8, 2, "not a text file"),
        ("a.agn", "d4 d5".encode("utf-16")[:-1], 2, "--encoding"),
        ("a.xlsx", b"d4 d5", 2, "not a readable .xlsx"),
        (
            "a.xlsx",
            zipped({"xl/workbook.xml": "", "_rels/.rels": "http://purl.oclc.org/ooxml/"}),
            2,
            "Strict Open XML",
        ),
        ("a.xlsx", b"\xd0\xcf\x11\xe0\xa1\xb1", 2, "old .xls"),
        ("a.docx", zipped({"[Content_Types].xml": ""}), 2, "office document"),
        ("a.zip", zipped({"a.png": ""}), 2, "no file of a known format"),
        ("a.zip", zipped({"a.agn": "d4"})[:-9], 2, "not a readable .zip"),
        ("a.agn.gz", gzip.compress(b"d4 d5")[:-6], 2, "not a readable .gz"),
        (
            "a.ods",
            zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet"}),
            2,
            "not a readable .ods",
        ),
    ],
    ids=range(18),
)
def test_files_without_a_readable_game(name, content, status, words, workspace):
    Path(name).write_bytes(content)
    result = run("validate", name)
    assert result.exit_code == status and words in result.output


@pytest.mark.parametrize("command", ["convert", "render", "repair", "standings", "find"])
@pytest.mark.parametrize(
    ("content", "status", "words"), [(b"[]", 2, "no game found"), (b'[{"moves": ["d4"', 1, "not valid JSON")]
)
def test_every_command_reports_an_empty_or_broken_file(command, content, status, words, workspace):
    Path("a.json").write_bytes(content)
    result = run(command, "a.json")
    assert result.exit_code == status and words in result.output


@pytest.mark.parametrize(
    "arguments",
    [
        f"validate {GAME} --format xml",
        f"validate {GAME} --board round",
        f"validate {GAME} --from pgn",
        f"validate {GAME} --encoding nonsense",
        f"convert {GAME} --to ludii",
        f"convert {GAME} -o out.unknown",
        f"convert {GAME} -o missing/out.agn",
        f"convert {GAME} -o records --to agn",
        f"render {GAME} --ply 53",
        f"render {GAME} --game 0",
        f"render {GAME} -o a.bmp",
        f"render {GAME} --position black",
        f"render {GAME} --numbers 9-2",
        f"render {GAME} -o a.md --paper a5",
        f"repair {GAME} --apply 1",
        "repair records/faulty/wrong-cell.agn --apply 1 --format json",
        f"analyse {GAME} --to json",
        "event no-such-folder",
        f"standings {GAME} --tiebreaks luck",
        f"publish records/winter-cup/round1.agn -o {GAME}",
        "show",
        "show --position d4:BBBB",
    ],
)
def test_wrong_usage(arguments, workspace):
    result = run(*arguments.split())
    assert (result.exit_code, result.stdout) == (2, "") and result.stderr.startswith("error: ")


def test_convert_keeps_illegal_moves_but_writes_nothing_after_a_syntax_error(workspace):
    assert run("convert", "-", "-o", "out.jsonl", stdin="d4 z9 d4").exit_code == 0
    for target in ("out.jsonl", "-"):
        result = run("convert", GAME, "-", "-o", target, stdin="d4 d5 @")
        assert (result.exit_code, result.stdout) == (1, "")
    assert Path("out.jsonl").read_text() == '{"tags": {}, "moves": ["d4", "z9", "d4"]}\n'
    assert sorted(path.name for path in Path().iterdir()) == ["out.jsonl", "records"]


@pytest.mark.parametrize("options", [[], ["--puzzles"], ["--player", "Club A"]])
def test_analyse_writes_nothing_if_an_input_is_unreadable(options, workspace):
    paths = ["records/winter-cup/round1.agn", "missing.agn"]
    result = run("analyse", *paths, *options, "--nodes", 100_000, "--jobs", 1, "-o", "out.agn")
    assert result.exit_code == 2 and not Path("out.agn").exists()


@posix
def test_converting_in_place_keeps_the_link_and_the_mode(workspace):
    Path("real.agn").write_text("D4")
    Path("real.agn").chmod(0o600)
    Path("link.agn").symlink_to("real.agn")
    run("convert", "link.agn", "-o", "link.agn")
    assert (Path("real.agn").read_text(), Path("real.agn").stat().st_mode & 0o777) == ("d4 *\n", 0o600)


def sparse(size):
    def make(path):
        with path.open("wb") as stream:
            stream.truncate(size)

    return make


def bomb(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * 65 * MIB)


def bomb_zip(path):
    """It only states the size, which is enough to refuse it."""
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("a.agn", "d4")
        archive.infolist()[0].file_size = 1025 * MIB


def gzipped(content, times):
    return gzipped(gzip.compress(content), times - 1) if times else content


REPEATS = ods(
    '<table:table-row table:number-rows-repeated="1000000">'
    '<table:table-cell table:number-columns-repeated="1000"><text:p>d4</text:p></table:table-cell></table:table-row>'
)


def nested(depth):
    return '{"moves": ' + '[{"move": "d4", "variations": [' * depth + "[]" + "]}]" * depth + "}"


LAUGHS = "a0: &a0 [d4]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
PAST_LIMITS = {
    "file.agn": (sparse(1024 * MIB + 1), "1 GiB"),
    "large.yaml": (sparse(64 * MIB + 1), "64 MiB"),
    "bomb.xlsx": (bomb, "64 MiB"),
    "bomb.zip": (bomb_zip, "1 GiB"),
    "packed.gz": (lambda path: path.write_bytes(gzipped(b"d4", 6)), "4 levels"),
    "repeats.ods": (lambda path: path.write_bytes(REPEATS), "64 MiB"),
    "laughs.yaml": (LAUGHS, "1 MiB"),
    "many.yaml": (f"- &g {{comment: {'x' * 500_000}, moves: d4}}\n" + "- *g\n" * 200, "64 MiB"),
    "moves.agn": ("d4 " * MIB, "1 MiB"),
    "comment.agn": ("d4 {" + "é" * 600_000 + "}", "1 MiB"),
    "game.json": ('{"moves": [' + '"d4", ' * MIB + '"d4"]}', "1 MiB"),
    "game.jsonl": ('{"moves": "' + "d4 " * MIB + '"}\n', "1 MiB"),
    "game.csv": ("White,Moves\nA," + "d4 " * MIB, "1 MiB"),
    "deep.agn": ("d4 " + "(d4 " * 65 + ")" * 65, "64 levels"),
    "deep.json": (nested(65), "64 levels"),
    "deeper.json": ("[" * 100_000, "64 levels"),
    "deep.yaml": (nested(65), "64 levels"),
    "deeper.yaml": ("[" * 100_000, "64 levels"),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", PAST_LIMITS)
def test_input_past_a_limit_is_refused_under_a_memory_cap(name, workspace):
    content, limit = PAST_LIMITS[name]
    content(Path(name)) if callable(content) else Path(name).write_text(content, encoding="utf-8")
    # Only Linux can cap the memory. Elsewhere only the refusal is tested.
    cap = ["sh", "-c", 'ulimit -v 2097152; exec "$@"', "sh"] if sys.platform == "linux" else []
    result = subprocess.run([*cap, *PROGRAM, "validate", name, GAME], capture_output=True, text=True)
    assert result.returncode == 2 and f"{name}: past the limit of {limit}" in result.stderr
    assert "valid" in result.stdout and "Traceback" not in result.stderr


@pytest.mark.parametrize("out", ["a.agn", "a.json", "a.yaml"])
def test_variations_64_deep_are_within_the_limit(out, workspace):
    assert run("convert", "-", "-o", out, stdin=nested(64)).exit_code == 0
    assert run("validate", out).exit_code == run("render", out, "-o", "a.html").exit_code == 0


@pytest.mark.parametrize("command", ["validate --format json", "convert"])
def test_a_closed_pipe_ends_quietly(command, workspace):
    reading, writing = os.pipe()
    os.close(reading)
    result = subprocess.run([*PROGRAM, *command.split(), GAME], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (result.returncode, result.stderr) == (141, b"")


@posix
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_the_output_as_it_was(number, workspace):
    os.mkfifo("slow.agn")
    Path("out.agn").write_text("old")
    command = [*PROGRAM, "convert", GAME, "slow.agn", "-o", "out.agn"]
    # A test run in the background inherits a Ctrl-C that is ignored.
    process = subprocess.Popen(
        command, stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    with Path("slow.agn").open("w"):
        process.send_signal(number)
    assert (process.communicate()[1].strip(), process.returncode) == (b"", 128 + number)
    assert Path("out.agn").read_text() == "old" and not list(Path().glob(".*"))


@pytest.mark.parametrize("terminal", [True, False])
def test_the_progress_bar_is_for_terminals_only(terminal, capsys, monkeypatch):
    monkeypatch.setattr(progress, "_SECONDS_BEFORE_A_BAR", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setenv("TERM", "xterm")
    with progress.ProgressBar("reading") as bar:
        bar.update(5, 10)
        progress.remark("a line with [brackets]")
    shown = capsys.readouterr().err
    assert ("50%" in shown) == terminal and "a line with [brackets]\n" in shown


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_workers_end_with_their_parent(name, workspace):
    Path("large.agn").write_text(Path(GAME).read_text() * 4000)
    os.mkfifo("slow.agn")
    command = [*PROGRAM, "validate", "--jobs", "2", "large.agn", "slow.agn"]
    process = subprocess.Popen(command, stdout=subprocess.PIPE)
    with Path("slow.agn").open("w"):
        workers = Path(f"/proc/{process.pid}/task/{process.pid}/children")
        assert not workers.exists() or len(workers.read_text().split()) == 2
        process.send_signal(signal.Signals[name])
        # The pipe closes only once every worker has let go of it.
        assert process.communicate(timeout=60)[0] == b""


def test_a_truncated_grammar_cache_is_rebuilt(workspace):
    def validate():
        environment = os.environ | {"XDG_CACHE_HOME": str(workspace / "cache")}
        return subprocess.run([*PROGRAM, "validate", GAME], env=environment, capture_output=True)

    first = validate()
    (cache,) = (workspace / "cache" / "abandekit").glob("agn.*")
    cache.write_bytes(cache.read_bytes()[:500])
    second = validate()
    assert (second.returncode, second.stdout, second.stderr) == (0, first.stdout, b"")
    assert cache.stat().st_size > 500
