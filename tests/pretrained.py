"""Tiny stand-ins for the pretrained models that users download."""

import json
from string import ascii_lowercase


def make_fasttext(text, path):
    from gensim.models import fasttext

    model = fasttext.FastText(corpus_file=str(text), vector_size=8, bucket=500, workers=1)
    fasttext.save_facebook_model(model, str(path))
    return path


def make_transformer(folder):
    """A two-layer BERT with random weights, which knows `the`, `dog` and single letters."""
    from transformers import BertConfig, BertModel, BertTokenizerFast

    folder.mkdir(exist_ok=True)
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "dog", *ascii_lowercase]
    pieces += [f"##{letter}" for letter in ascii_lowercase]
    (folder / "vocab.txt").write_text("\n".join(pieces))
    BertTokenizerFast(str(folder / "vocab.txt")).save_pretrained(folder)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 2}
    BertModel(BertConfig(len(pieces), num_hidden_layers=2, **sizes)).save_pretrained(folder)
    return folder


def make_original_elmo(folder):
    """A random ELMo in the original format, as toy_options.json and toy_weights.hdf5."""
    import h5py
    import numpy as np

    filters = [[1, 3], [2, 2], [5, 4]]
    generator = np.random.default_rng(0)
    shapes = {"char_embed": (261, 4), "CNN_proj/W_proj": (9, 6), "CNN_proj/b_proj": (6,)}
    for k, (width, count) in enumerate(filters):
        shapes |= {f"CNN/W_cnn_{k}": (1, width, 4, count), f"CNN/b_cnn_{k}": (count,)}
    for k in range(2):
        for gate in ("carry", "transform"):
            shapes |= {f"CNN_high_{k}/W_{gate}": (9, 9), f"CNN_high_{k}/b_{gate}": (9,)}
        for direction in range(2):
            cell = f"RNN_{direction}/RNN/MultiRNNCell/Cell{k}/LSTMCell"
            shapes |= {f"{cell}/W_0": (12, 40), f"{cell}/B": (40,), f"{cell}/W_P_0": (10, 6)}
    with h5py.File(folder / "toy_weights.hdf5", "w") as file:
        for name, shape in shapes.items():
            file[name] = generator.normal(0, 0.5, shape).astype(np.float32)
    lstm = {"cell_clip": 1, "proj_clip": 1, "n_layers": 2, "projection_dim": 6, "dim": 10}
    cnn = {"embedding": {"dim": 4}, "filters": filters, "n_highway": 2, "activation": "tanh"}
    options = {
        "lstm": lstm | {"use_skip_connections": True},
        "char_cnn": cnn | {"max_characters_per_token": 50},
    }
    (folder / "toy_options.json").write_text(json.dumps(options))
    return folder
