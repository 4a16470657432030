"""`torch.save` is the oracle."""

import pytest
import torch

from hierparse.data.tensor_files import read_tensors
from hierparse.errors import InputError
from tests.repacking import members_of, write_zip

DTYPES = "bfloat16 bool float16 float32 float64 int8 int16 int32 int64 uint8".split()
each_format = pytest.mark.parametrize("is_zip", [True, False], ids=["zip", "before torch 1.6"])


@each_format
def test_every_kind_of_tensor_comes_back(is_zip, tmp_path):
    table = torch.arange(12.0).view(3, 4)
    state = {name: table.to(getattr(torch, name)) for name in DTYPES} | {
        "view": table[1:, ::2].t(),
        "scalar": torch.tensor(7),
        "empty": torch.zeros(0, 3),
        "parameter": torch.nn.Parameter(table + 1),
        "extra_state": {"counts": [torch.ones(2), 3]},
    }
    torch.save(state, tmp_path / "weights", _use_new_zipfile_serialization=is_zip)
    torch.testing.assert_close(read_tensors(tmp_path / "weights"), state, rtol=0, atol=0)


@each_format
def test_a_file_that_is_cut_off_anywhere_is_refused(is_zip, tmp_path):
    torch.save({"w": torch.ones(8)}, path := tmp_path / "w", _use_new_zipfile_serialization=is_zip)
    content = path.read_bytes()
    for size in range(0, len(content), 4):
        path.write_bytes(content[:size])
        with pytest.raises(InputError, match="cut off"):
            read_tensors(path)


def test_a_tensor_cannot_reach_past_its_storage(tmp_path):
    torch.save({"w": torch.ones(1000)}, path := tmp_path / "weights")
    write_zip(path, members_of(path) | {"weights/data/0": bytes(8)})
    with pytest.raises(InputError, match="out of bounds"):
        read_tensors(path)
