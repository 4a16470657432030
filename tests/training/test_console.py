import json
import re

from tests.support import DEV, TINY, TRAIN, metrics_of, run


def test_the_real_command_needs_no_flag_and_gives_each_epoch_one_line(tmp_path):
    paths = {"TRAIN_PATH": TRAIN, "DEV_PATH": DEV, "HOME": tmp_path}
    result = run("allennlp", "train", TINY, "-s", "run", environment=paths, cwd=tmp_path)
    *epochs, best, where, command = result.stderr[result.stderr.index("Epoch 1/6") :].splitlines()
    assert [re.match(r"Epoch (\d)/6 .* loss", line)[1] for line in epochs] == list("123456")
    is_scored = [True, False, True, False, True, True]
    assert ["LAS" in line for line in epochs] == is_scored
    by_epoch = [
        json.loads((tmp_path / f"run/metrics_epoch_{n}.json").read_text()) for n in range(6)
    ]
    assert ["validation_LAS" in metrics for metrics in by_epoch] == is_scored
    assert f"LAS {metrics_of(tmp_path / 'run/model.tar.gz')['best_validation_LAS']:.2f}" in best
    assert "run/model.tar.gz" in where and "hierparse parse -m run/model.tar.gz" in command
    assert "WARNING" not in result.stdout and "nltk_data" not in result.stdout + result.stderr
    # AllenNLP's imports warn before a config can import the plugin.
    assert not re.findall(
        r"(?m)^(?!.*(?:fairscale|jit|pkg_resources|google)).*Warning", result.stderr
    )
    assert (
        result.stdout.count("\n") < 15 and (tmp_path / "run/out.log").read_text().count("\n") > 200
    )
