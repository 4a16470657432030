import json

from hierparse.commands import main
from hierparse.treebank.conll import read_treebank
from tests.support import CONFIGS, DEV, QUICK, TRAIN


def test_curves_are_scored_and_resumable(tmp_path, joint_archive, segment_archive, capsys):
    configs = [CONFIGS / "default.jsonnet", CONFIGS / "wang_chang/characters.jsonnet"]
    arguments = ["learning-curve", *configs, "--train", TRAIN, "--dev", DEV, "-o", tmp_path]
    arguments += ["--overrides", json.dumps(QUICK), "--full-models", joint_archive, segment_archive]
    arguments = [*map(str, arguments), "--percents", "20"]
    assert main(arguments) == 0
    archive = tmp_path / "default/20/run/model.tar.gz"
    written = archive.stat().st_mtime_ns
    assert main([*arguments, "100"]) == 0
    assert archive.stat().st_mtime_ns == written

    samples = [list(read_treebank(tmp_path / f"{n}/20/train.conllu")) for n in curves_in(tmp_path)]
    assert samples[0] == samples[1] and len(samples[0]) == 6
    curves = curves_in(tmp_path)
    assert curves["characters"][0]["UPOS"] is None
    for point in curves["default"]:
        place = tmp_path / f"default/{point['percent']:g}"
        gold, predicted = (
            [tag for sentence in read_treebank(path) for tag in sentence.column("upos")]
            for path in (DEV, place / "predicted.conllu")
        )
        right = sum(a == b for a, b in zip(gold, predicted, strict=True))
        assert point["UPOS"] == 100 * (right / len(gold))
        assert point["training_words"] == sum(map(len, read_treebank(place / "train.conllu")))
    assert "characters" in (tmp_path / "curves.svg").read_text()

    assert main([*arguments, "--seed", "1"]) == 1
    assert "another config or other data" in capsys.readouterr().err


def curves_in(folder):
    return json.loads((folder / "curves.json").read_text())
