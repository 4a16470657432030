import sys

import pytest
from allennlp.common import Registrable
from allennlp.modules import TokenEmbedder

from hierparse.commands import main
from tests.support import DEV, TINY, train

MODULE = """
from allennlp.modules import TokenEmbedder
from hierparse.token_embedders import TrainedEmbedder

@TokenEmbedder.register("my_embedding")
class Mine(TrainedEmbedder):
    pass
"""


@pytest.mark.parametrize("way", ["flag", "file"])
def test_an_archive_with_a_users_embedder(way, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my_parts.py").write_text(MODULE)
    exec(MODULE, {})
    words = "model.text_field_embedder.token_embedders.tokens.parts.words.type"
    archive = train(TINY, tmp_path / "run", {words: "my_embedding", "trainer.num_epochs": 1})
    del Registrable._registry[TokenEmbedder]["my_embedding"]
    command = ["parse", "-m", str(archive), str(DEV)]

    assert main(command) == 1
    assert "'my_embedding', which is not registered; name its package" in capsys.readouterr().err
    assert main([*command, "--include-package", "no_such_package"]) == 1
    assert "cannot import the package no_such_package" in capsys.readouterr().err
    if way == "flag":
        command += ["--include-package", "my_parts"]
    else:
        (tmp_path / ".allennlp_plugins").write_text("my_parts\n")
    assert main(command) == 0 and capsys.readouterr().out.count("\troot\t") == 8
    del Registrable._registry[TokenEmbedder]["my_embedding"], sys.modules["my_parts"]


def test_an_export_needs_no_package(capsys):
    assert main(["parse", str(DEV), "--include-package", "no_such_package"]) == 0
    assert capsys.readouterr().out.count("\troot\t") == 8
