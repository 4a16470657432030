"""8-bit layers against torch's, on weights that would overflow a processor without VNNI."""

import numpy as np
import pytest
import torch

from hierparse.export.graph import FLOAT, INT32, Graph
from hierparse.export.quantisation import quantised
from hierparse.files.onnx_sessions import open_session
from hierparse.modules.lstm import BiLstm


def test_a_product_of_the_largest_numbers_does_not_saturate():
    linear, graph = torch.nn.Linear(256, 64, bias=False), Graph()
    torch.nn.init.ones_(linear.weight)
    small = quantised(graph.finish(out=graph.linear(linear, graph.input("x", FLOAT, 2))), {})
    assert b"MatMulIntegerToFloat" in small
    inputs = np.repeat([[1], [-1], [0], [1e-3]], 256, axis=1).astype(np.float32)
    (found,) = open_session(small).run(None, {"x": inputs})
    np.testing.assert_allclose(found, 256 * inputs[:, :64], rtol=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_an_lstm_gives_the_same_bits_alone_and_in_a_batch(seed):
    torch.manual_seed(seed)
    lstm, graph = BiLstm(24, 32, layers=1), Graph()
    names = graph.input("x", FLOAT, 3), graph.input("lengths", INT32, 1)
    outputs = graph.bilstm([lstm.rightward[0], lstm.leftward[0]], *names)
    inputs, lengths = torch.randn(9, 4, 24) * torch.rand(4, 1), np.array([9, 1, 4, 7], np.int32)
    batch = {"x": inputs.numpy(), "lengths": lengths}
    small = quantised(graph.finish(out=outputs), batch)
    assert b"DynamicQuantizeLSTM" in small
    (together,) = open_session(small).run(None, batch)
    with torch.no_grad():
        expected = lstm(inputs.transpose(0, 1), torch.from_numpy(lengths).long()).numpy()
    for row, length in enumerate(lengths):
        one = {"x": batch["x"][:length, [row]], "lengths": lengths[[row]]}
        (alone,) = open_session(small).run(None, one)
        assert (alone[:, :, 0] == together[:length, :, row]).all()
        np.testing.assert_allclose(alone.reshape(length, -1), expected[row, :length], atol=0.03)
