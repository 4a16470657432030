"""This needs no torch, so that it also runs on the oldest onnxruntime that is allowed."""

from pathlib import Path

import onnx
import pytest

from hierparse import Parser
from hierparse.errors import HierparseError
from tests.repacking import members_of, write_zip
from tests.support import STORED


def test_a_graph_reads_no_file_as_its_weights(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    members = members_of(STORED / "float_export.hierparse")
    graph = onnx.load_from_string(members["relations.onnx"])
    onnx.save(graph, "graph", save_as_external_data=True, location="private", size_threshold=256)
    members["relations.onnx"] = Path("graph").read_bytes()
    assert Path("private").stat().st_size
    with pytest.raises(HierparseError, match="cannot be loaded"):
        Parser.load(write_zip(Path("export"), members))
