"""Opens ONNX graphs on onnxruntime."""

import importlib
import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from typing import Any

import numpy as np


def import_onnxruntime() -> Any:
    """Official builds report usage to Microsoft, unless a variable is set before the import."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    return importlib.import_module("onnxruntime")


def open_session(
    graph: bytes, providers: Sequence[Any] = (), weights: Mapping[str, np.ndarray] | None = None
) -> Any:
    """Each call of the session uses one core. What no provider takes runs on the CPU.

    `weights` are those that the graph names but does not hold.
    """
    onnxruntime = import_onnxruntime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every shape of batch
    options.enable_cpu_mem_arena = False  # each graph would keep the memory of its largest batch
    # A graph could otherwise name a file in the working folder as its weights.
    options.add_session_config_entry(
        "session.model_external_initializers_file_folder_path", os.devnull
    )
    if weights:
        values = list(map(onnxruntime.OrtValue.ortvalue_from_numpy, weights.values()))
        options.add_external_initializers(list(weights), values)
    if not providers:
        return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
    with redirect_stdout(sys.stderr):  # it prints when a provider fails, into our results
        if hasattr(onnxruntime, "preload_dlls"):  # since 1.21; it finds the CUDA that pip installed
            onnxruntime.preload_dlls()
        session = onnxruntime.InferenceSession(graph, options, [*providers, "CPUExecutionProvider"])
    session.disable_fallback()
    return session
