"""Tiny stand-ins for the pretrained models that users download."""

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
