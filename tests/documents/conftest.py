import pytest

from hierparse import Parser
from hierparse.commands import main


@pytest.fixture(scope="session")
def english():
    return Parser.load()


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Saves a file in the working folder, which is the test's own."""
    monkeypatch.chdir(tmp_path)

    def save_file(name, text, encoding="utf-8"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode(encoding))
        return name

    return save_file


@pytest.fixture
def command(english, monkeypatch, capsys):
    """Runs `hierparse` with the model that is loaded already, and gives what it printed."""
    monkeypatch.setattr(Parser, "load", lambda *_, **__: english)

    def run(line, status=0):
        assert main(line.split()) == status
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return run
