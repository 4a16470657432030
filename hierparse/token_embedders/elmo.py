from dataclasses import asdict
from typing import Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.modules import TokenEmbedder
from torch import Tensor, nn

from hierparse.annotation.bilm_lexicon import BilmLexicon
from hierparse.data.spelling_indexer import spellings_on_host
from hierparse.modules.dropout import Dropout
from hierparse.modules.padding import to_device
from hierparse.token_embedders.archived_settings import recall, remember
from hierparse.token_embedders.bilm.architecture import Architecture
from hierparse.token_embedders.bilm.network import BiLm
from hierparse.token_embedders.bilm.pretrained import read_bilm
from hierparse.token_embedders.frozen_encoders import SentenceCache, Standardiser
from hierparse.treebank.token_lines import split_tokens

Words = tuple[str, ...]


@TokenEmbedder.register("hierparse_elmo")
class ElmoEmbedder(TokenEmbedder):
    """Frozen ELMo, with a `hierparse_spelling` indexer.

    It computes dropout(W · γ Σ softmax(s)[k] · layer[k]), as in Liu et al., equation 4. A
    sentence's vectors depend on nothing but that sentence, and the whole biLM goes into the
    archive.

    pretrained_file: an ELMoForManyLangs folder, the original options and HDF5 weights, or the
        archive of a `hierparse_bilm`.
    output_dim: the size that W maps to. Without it there is no projection.
    layers: which layers to mix; by default all. Layer 0 is the context-free token encoder.
    dropout: applies after the projection.
    layer_norm: normalise each word's vector in each layer before mixing.
    warm_up: tokenised sentences. The LSTM state that they leave becomes the start state of every
        sentence, which helps a biLM that was trained with carried state. By default the start state
        is zero.
    cache_megabytes: how much biLM output a training run may keep, to compute it only once.
    name: tells several such embedders in one model apart.
    standardise: bring each feature of each layer to mean 0 and variance 1 over the training words.
    mix_dropout: applies to the mix, before the projection.
    fixed_scale: if given, γ has this value and is not learned. A small value slows the learning of
        W, which keeps a high learning rate from saturating the LSTM above.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        pretrained_file: Optional[str] = None,
        output_dim: Optional[int] = None,
        layers: Optional[list[int]] = None,
        dropout: float = 0.33,
        layer_norm: bool = False,
        warm_up: Optional[list[str]] = None,
        cache_megabytes: int = 4096,
        name: str = "elmo",
        standardise: bool = False,
        mix_dropout: float = 0.0,
        fixed_scale: Optional[float] = None,
    ) -> None:
        super().__init__()
        if pretrained_file is None:
            saved = recall(vocab, name)
            self.bilm = BiLm(Architecture(**saved["architecture"]), BilmLexicon(**saved["lexicon"]))
        else:
            self.bilm = read_bilm(pretrained_file)
            architecture, lexicon = asdict(self.bilm.architecture), asdict(self.bilm.lexicon)
            remember(vocab, name, {"architecture": architecture, "lexicon": lexicon})
            if warm_up:
                self.bilm.warm_up([split_tokens(sentence) for sentence in warm_up])
        self.bilm.requires_grad_(False)

        available = list(range(self.bilm.architecture.layers + 1))
        self.layers = available if layers is None else layers
        if not self.layers or not set(self.layers) <= set(available):
            raise ConfigurationError(f"layers must be some of {available}, not {layers}")
        self.layer_weights = nn.Parameter(torch.zeros(len(self.layers)))
        scale = torch.full((1,), 1.0 if fixed_scale is None else float(fixed_scale))
        self.scale = nn.Parameter(scale, requires_grad=fixed_scale is None)
        self.layer_norm = layer_norm
        dim = 2 * self.bilm.architecture.projection_dim
        self.standardiser = Standardiser(len(self.layers) * dim) if standardise else None
        self.mix_dropout = Dropout(mix_dropout)
        self.projection = nn.Linear(dim, output_dim, bias=False) if output_dim else nn.Identity()
        self.output_dim = output_dim or dim
        self.dropout = Dropout(dropout)
        self.cache: SentenceCache[Words] = SentenceCache(cache_megabytes)

    def get_output_dim(self) -> int:
        return self.output_dim

    def forward(self, spellings: Tensor) -> Tensor:
        self.cache.is_open |= self.training
        types, positions = spellings_on_host(spellings)
        sentences = [tuple(filter(None, (types[k] for k in row))) for row in positions.tolist()]
        cached = self.cache.get(sentences, self._run_bilm)
        layers = torch.cat([to_device(vectors, spellings.device) for vectors in cached], 1)
        words = self.mix(layers)
        padded = words.new_zeros(*positions.shape, self.output_dim)
        return padded.masked_scatter(spellings[..., :1] != 0, words)

    def mix(self, layers: Tensor) -> Tensor:
        """From (layers, words, dim), as `normalised` leaves them, to (words, output_dim)."""
        if self.standardiser is not None:
            joined = self.standardiser(layers.transpose(0, 1).flatten(1))
            layers = joined.view(-1, len(self.layers), layers.size(2)).transpose(0, 1)
        weights = self.scale * self.layer_weights.softmax(0)
        mixed = (weights[:, None, None] * layers).sum(0)
        return self.dropout(self.projection(self.mix_dropout(mixed)))

    def normalised(self, layers: Tensor) -> Tensor:
        dim = 2 * self.bilm.architecture.projection_dim
        return nn.functional.layer_norm(layers, [dim]) if self.layer_norm else layers

    def _run_bilm(self, sentences: list[Words]) -> list[Tensor]:
        # Not in float16, whose range the biLM was not trained for.
        with torch.autocast("cuda", enabled=False):
            embedded = self.bilm.embed(sentences, max(self.layers))
        return [
            self.normalised(torch.stack([layers[k] for k in self.layers])) for layers in embedded
        ]
