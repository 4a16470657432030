"""onnxruntime lists a GPU provider whether or not it works. This one is listed and does not."""

from unittest import mock

import onnxruntime
import pytest

from hierparse import Parser
from hierparse.errors import InputError
from tests.support import STORED


@pytest.fixture(autouse=True)
def preloading(monkeypatch):
    real = onnxruntime.InferenceSession

    def falling_back(graph, options, providers):
        if len(providers) > 1:
            print("EP Error: falling back")
        return real(graph, options, ["CPUExecutionProvider"])

    monkeypatch.setattr(onnxruntime, "InferenceSession", falling_back)
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CUDAExecutionProvider"])
    monkeypatch.setattr(onnxruntime, "preload_dlls", preload := mock.Mock(), raising=False)
    return preload


def test_a_gpu_that_was_asked_for_must_work(preloading):
    with pytest.raises(InputError, match="cannot use the GPU"):
        Parser.load(STORED / "float_export.hierparse", cuda_device=0)
    assert preloading.called


def test_any_other_fallback_is_told_and_stays_out_of_the_output(capsys, caplog):
    parser = Parser.load(STORED / "float_export.hierparse")
    assert not parser.scorer.on_gpu and "runs on the CPU" in caplog.text
    assert capsys.readouterr().out == ""
    Parser.load(STORED / "int8_export.hierparse", cuda_device=0)
    assert "8-bit operators" in caplog.text
