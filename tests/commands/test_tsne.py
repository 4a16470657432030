import json
from xml.etree import ElementTree

import numpy as np
import pytest

from hierparse.commands import main
from hierparse.evaluation.scores import vocabulary
from hierparse.inference.word_vectors import from_bilm
from hierparse.treebank.conll import read_treebank
from tests.support import DEV, TRAIN

UNKNOWN = vocabulary(list(read_treebank(DEV))) - vocabulary(list(read_treebank(TRAIN)))


def tsne(*options):
    return main(list(map(str, ["tsne", DEV, "--train", TRAIN, "--json", *options])))


@pytest.mark.parametrize("part", [[], ["--part", "characters"]])
def test_a_model_places_every_unknown_word(joint_archive, tmp_path, capsys, part):
    prototypes = ["$x$<b>&", "漢字"]
    plot = tmp_path / "map.svg"
    assert tsne("-m", joint_archive, "-o", plot, *part, "--prototypes", *prototypes) == 0
    points = json.loads(capsys.readouterr().out)["points"]
    assert {point["word"] for point in points} == UNKNOWN | set(prototypes)
    assert set(ElementTree.parse(plot).getroot().itertext()) >= set(prototypes)


def test_a_vector_file_places_the_words_it_has(tmp_path, capsys):
    vectors, words = tmp_path / "vectors.txt", sorted(UNKNOWN)[-4:]
    vectors.write_text("".join(f"{word} 1 {k}\n" for k, word in enumerate(words)))
    assert tsne("--vectors", vectors, "-o", tmp_path / "map.png") == 0
    result = json.loads(capsys.readouterr().out)
    assert sorted(point["word"] for point in result["points"]) == words
    assert result["without_vector"] == len(UNKNOWN) - 4
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")


def test_a_png_is_refused_if_no_font_can_draw_a_label(tmp_path, capsys):
    unassigned, vectors, plot = "\u0378", tmp_path / "vectors.txt", tmp_path / "map.png"
    words = [unassigned, *sorted(UNKNOWN)[-4:]]
    vectors.write_text("".join(f"{word} 1 {k}\n" for k, word in enumerate(words)), "utf-8")
    assert tsne("--vectors", vectors, "-o", plot, "--prototypes", unassigned) == 1
    assert f"no installed font has {unassigned!r}" in capsys.readouterr().err
    assert not plot.exists()


def test_a_bilm_places_every_unknown_word_by_a_layer_that_it_has(bilm_archive, tmp_path, capsys):
    options = "--elmo", bilm_archive, "-o", tmp_path / "map.svg"
    assert tsne(*options) == 0
    assert {point["word"] for point in json.loads(capsys.readouterr().out)["points"]} == UNKNOWN
    assert tsne(*options, "--layer", 3) == 1
    assert "it has layers 0 to 2, not 3" in capsys.readouterr().err


@pytest.mark.parametrize("layer", [0, 1, 2])
def test_a_bilms_layers_are_those_of_allennlps_elmo(layer, data):
    from allennlp.modules.elmo import _ElmoBiLm, batch_to_ids

    folder, words = data / "elmo/bilm-tf-toy", ["cat", "zebras"]
    files = (str(next(folder.glob(pattern))) for pattern in ("*options.json", "*.hdf5"))
    layers = _ElmoBiLm(*files)(batch_to_ids([[word] for word in words]))["activations"]
    expected = layers[layer][:, 1].detach()
    np.testing.assert_allclose(from_bilm(folder, layer)(words), expected, atol=1e-4)


def test_a_wrong_part_lists_the_right_ones(joint_archive, tmp_path, capsys):
    assert tsne("-m", joint_archive, "--part", "elmo", "-o", tmp_path / "map.svg") == 1
    assert "['characters', 'tokens', 'words'], not 'elmo'" in capsys.readouterr().err
