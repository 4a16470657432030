"""What decides a run's next step besides its weights, in types that a checkpoint can hold."""

import random
from typing import Any

import numpy as np
import torch
from torch import nn

State = dict[str, Any]


def of_loader() -> State:
    """Python's and numpy's generators, which shuffle and change the data."""
    version, key, gauss = random.getstate()
    name, numpy_key, *rest = np.random.get_state()
    return {
        "python": (version, torch.tensor(key), gauss),
        "numpy": (name, torch.from_numpy(np.array(numpy_key, dtype=np.int64)), *rest),
    }


def restore_loader(state: State) -> None:
    version, key, gauss = state["python"]
    random.setstate((version, tuple(key.tolist()), gauss))
    name, numpy_key, *rest = state["numpy"]
    np.random.set_state((name, numpy_key.numpy().astype(np.uint32), *rest))


def of_model(model: nn.Module) -> State:
    """torch's generators, and the attributes that a module names in `checkpointed`."""
    attributes = {
        path: {name: getattr(module, name) for name in getattr(module, "checkpointed", ())}
        for path, module in model.named_modules()
    }
    gpu = torch.cuda.get_rng_state() if torch.cuda.is_initialized() else None
    return {"cpu": torch.get_rng_state(), "gpu": gpu, "attributes": attributes}


def restore_model(model: nn.Module, state: State) -> None:
    torch.set_rng_state(state["cpu"])
    if state["gpu"] is not None and torch.cuda.is_initialized():
        torch.cuda.set_rng_state(state["gpu"])
    for path, module in model.named_modules():
        vars(module).update(state["attributes"].get(path, {}))
