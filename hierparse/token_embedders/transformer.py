from collections.abc import Callable, Sequence
from typing import Any, Optional

import torch
from allennlp.common import cached_transformers
from allennlp.common.checks import ConfigurationError
from allennlp.modules import TokenEmbedder
from allennlp.modules.token_embedders import PretrainedTransformerMismatchedEmbedder
from torch import Tensor, nn

from hierparse.encoder.pieces import PIECES_PER_WORD
from hierparse.modules.bfloat16 import MayUseBfloat16
from hierparse.modules.dropout import Dropout
from hierparse.modules.linear import linear_map
from hierparse.modules.low_rank import add_low_rank_changes, low_rank_changes
from hierparse.token_embedders.frozen_encoders import (
    SentenceCache,
    SettlingStandardiser,
    Standardiser,
    borrow_weights,
)

# At the recipe's learning rate, the projection's output would grow and saturate the LSTM above.
_OUTPUT_SCALE = 0.1

# A sentence's ids, with the special ones, and each word's first and last place, in a row.
Key = tuple[tuple[int, ...], tuple[int, ...]]


@TokenEmbedder.register("hierparse_transformer")
class TransformerEmbedder(TokenEmbedder, MayUseBfloat16):
    """A learned mix of a Hugging Face encoder's layers.

    It wraps AllenNLP's `pretrained_transformer_mismatched`, and takes the indexer
    `hierparse_pieces`. A word's vector is the mean of its first eight pieces, or zeros if it has
    none. Each feature is then standardised, because a few features are far larger than the rest. An
    archive leaves out the frozen weights.

    model_name: a name on the hub, or a folder. If the model has an encoder and a decoder, the
        encoder is used.
    output_dim: the size that the mix is mapped to.
    max_length: longer sentences are encoded in segments of this many pieces, as in the indexer.
    trained_layers: how many of the top layers to fine-tune. With none, the encoder runs once for
        each sentence of a training run.
    layer_dropout: how often training leaves a layer out of a word's mix.
    dropout: applies to the mix, before it is mapped.
    cache_megabytes: how much of a frozen encoder's output a training run may keep.
    parse_in_bfloat16: run the encoder in bfloat16 in parsing too, where the device has it. That is
        faster, but a close decision may then depend on the batch, so it suits a teacher.
    layers: keep only this many of the lowest layers. That is faster, and puts the middle ones,
        which know most about syntax, within reach of `trained_layers`.
    means: groups of layers, counted from 1, such as `[[3, 4, 5], [6, 7, 8]]`. The means of the
        groups are concatenated in place of a learned mix, which leaves far less to cache. Every
        batch is standardised with the same statistics, so batches may differ in language.
    adapter_rank: if given, every linear layer of the encoder learns a change of this rank. That
        needs a GPU. An export adds the changes to the weights, so they cost no time in parsing.
    piece_dropout: how often training masks a piece, if the encoder is adapted or fine-tuned.
    """

    def __init__(
        self,
        model_name: str,
        output_dim: int,
        max_length: int = 512,
        trained_layers: int = 0,
        layer_dropout: float = 0.1,
        dropout: float = 0.33,
        cache_megabytes: int = 4096,
        parse_in_bfloat16: bool = False,
        layers: int | None = None,
        means: Optional[list[list[int]]] = None,
        adapter_rank: int = 0,
        piece_dropout: float = 0.0,
    ) -> None:
        super().__init__()
        self.model_name = model_name
        # cuDNN's attention is planned anew for each shape, which takes longer than a whole step.
        if hasattr(torch.backends.cuda, "enable_cudnn_sdp"):
            torch.backends.cuda.enable_cudnn_sdp(False)
        has_decoder = cached_transformers.get(model_name, False).config.is_encoder_decoder
        self.encoder = PretrainedTransformerMismatchedEmbedder(
            model_name,
            max_length,
            sub_module="encoder" if has_decoder else None,
            train_parameters=False,
            last_layer_only=False,
        )
        pieces = self.encoder._matched_embedder
        pieces.transformer_model.config.output_hidden_states = True
        if layers is not None:
            _keep_lowest_layers(pieces.transformer_model, layers)
        depth = pieces.transformer_model.config.num_hidden_layers
        if not 0 <= trained_layers <= depth:
            raise ConfigurationError(f"trained_layers must be 0 to {depth}, not {trained_layers}")
        self.layer_groups = means or [[layer] for layer in range(1, depth + 1)]
        if not all(group and 1 <= min(group) <= max(group) <= depth for group in self.layer_groups):
            raise ConfigurationError(f"means must be of layers from 1 to {depth}, not {means}")
        # Layers are mixed after the cache, so the encoder must hand over all of them.
        pieces._scalar_mix = _JoinedLayers(self.layer_groups)
        if trained_layers and adapter_rank:
            raise ConfigurationError("an encoder takes trained_layers or adapter_rank, not both")
        self.is_frozen = pieces.eval_mode = not (trained_layers or adapter_rank)
        if adapter_rank:
            add_low_rank_changes(_layer_stack(pieces.transformer_model, depth), adapter_rank)
        if trained_layers:
            _layer_stack(pieces.transformer_model, depth)[-trained_layers:].requires_grad_()
        frozen = [name for name, p in self.encoder.named_parameters() if not p.requires_grad]
        # Many models come without a pooler, and get a random one on each loading.
        borrow_weights(self.encoder, [name for name in frozen if "pooler" not in name], model_name)
        joined_dim = len(self.layer_groups) * pieces.get_output_dim()
        self.standardiser = (SettlingStandardiser if means else Standardiser)(joined_dim)
        self.layer_weights = None if means else nn.Parameter(torch.zeros(depth))
        self.layer_dropout, self.piece_dropout = layer_dropout, piece_dropout
        self.masked_piece = piece_dropout and _mask_id(model_name)
        self.dropout = Dropout(dropout)
        mixed_dim = joined_dim if means else pieces.get_output_dim()
        self.projection = nn.Linear(mixed_dim, output_dim, bias=False)
        self.cache: SentenceCache[Key] = SentenceCache(cache_megabytes)
        # What gives the layers of sentences in place of torch and the cache, during a run.
        self.stand_in: Callable[[list[Key]], list[Tensor]] | None = None
        self.parses_in_bfloat16 = parse_in_bfloat16
        self.train()

    @property
    def transformer_model(self) -> Any:
        return self.encoder._matched_embedder.transformer_model

    def freeze_adapters(self) -> None:
        """Keeps an adapted encoder as it is from now on, so that its output can be cached."""
        for factor in low_rank_changes(self.transformer_model).values():
            factor.requires_grad_(False)
            self.is_frozen = self.encoder._matched_embedder.eval_mode = True
        self.train(self.training)

    def share_frozen_weights(self) -> None:
        """Saves a gigabyte by using those that AllenNLP keeps anyway. They must not change."""
        kept = dict(cached_transformers.get(self.model_name, False).named_parameters())
        for name, parameter in self.transformer_model.named_parameters():
            if not parameter.requires_grad and name in kept and kept[name].equal(parameter):
                parameter.data = kept[name].data

    def get_output_dim(self) -> int:
        return self.projection.out_features

    def forward(
        self,
        token_ids: Tensor,
        mask: Tensor,
        offsets: Tensor,
        wordpiece_mask: Tensor,
        type_ids: Tensor,
        segment_concat_mask: Tensor,
    ) -> Tensor:
        self.cache.is_open |= self.training and self.is_frozen
        offsets = offsets.minimum(offsets[..., :1] + PIECES_PER_WORD - 1)
        if self.training and self.piece_dropout and not self.is_frozen:
            is_masked = torch.rand(token_ids.shape, device=mask.device) < self.piece_dropout
            is_masked[:, 0] = False  # attention rests on the first piece
            token_ids = token_ids.masked_fill(is_masked, self.masked_piece)
        inputs = offsets, token_ids, wordpiece_mask, type_ids, segment_concat_mask
        is_kept = self.stand_in or self.cache.is_open
        words = self.project(self._kept(mask, *inputs) if is_kept else self._encode(*inputs)[mask])
        padded = words.new_zeros(*mask.shape, self.get_output_dim())
        return padded.masked_scatter(mask[..., None], words)

    def _encode(self, offsets: Tensor, *inputs: Tensor) -> Tensor:
        """Each word's layers, as (batch, words, joined layers)."""
        shape = *offsets.shape[:2], self.standardiser.num_features
        layers = self.projection.weight.new_zeros(shape)
        # AllenNLP's embedder fails on a sentence without a single piece.
        if len(read := inputs[-1].any(1).nonzero()[:, 0]):
            pieces = self.computed(self.encoder._matched_embedder, *(t[read] for t in inputs))
            layers[read] = _span_means(pieces, offsets[read]).to(layers.dtype)
        return layers

    def _kept(self, mask: Tensor, *inputs: Tensor) -> Tensor:
        """The layers of all words, as (words, joined layers), from the stand-in or the cache."""
        offsets, token_ids, *_, piece_mask = inputs
        keys = [
            (tuple(ids[is_piece].tolist()), tuple(spans[is_word].flatten().tolist()))
            for ids, is_piece, spans, is_word in zip(
                token_ids, piece_mask.bool(), offsets, mask, strict=True
            )
        ]

        def encode(missing: list[Key]) -> list[Tensor]:
            rows = [keys.index(key) for key in missing]
            layers = self._encode(*(tensor[rows] for tensor in inputs))
            return [layers[k, mask[row]] for k, row in enumerate(rows)]

        found = self.stand_in(keys) if self.stand_in else self.cache.get(keys, encode)
        return torch.cat([layers.to(mask.device) for layers in found])

    def project(self, layers: Tensor) -> Tensor:
        """From (words, joined layers) to (words, output)."""
        mixed = self.dropout(self._mix(self.standardiser(layers)))
        bfloat16 = self.training and self.uses_bfloat16(layers.device)
        return _OUTPUT_SCALE * linear_map(self.projection.weight, bfloat16=bfloat16)(mixed)

    def _mix(self, joined: Tensor) -> Tensor:
        if self.layer_weights is None:
            return joined
        layers = joined.reshape(-1, len(self.layer_groups), self.projection.in_features)
        weights = self.layer_weights.expand(layers.size(0), 1, -1)
        if self.training:
            # Finite, so that dropping every layer leaves their plain mean.
            weights = weights.masked_fill(torch.rand_like(weights) < self.layer_dropout, -1e4)
        return (weights.softmax(-1) @ layers)[:, 0]


class _JoinedLayers(nn.Module):
    def __init__(self, groups: list[list[int]]) -> None:
        super().__init__()
        self.groups = groups

    def forward(self, layers: Sequence[Tensor]) -> Tensor:
        means = [torch.stack([layers[n - 1] for n in group]).mean(0) for group in self.groups]
        return torch.cat(means, -1)


def _span_means(pieces: Tensor, spans: Tensor) -> Tensor:
    """One product gives all means, where AllenNLP would pad every word to the longest."""
    positions = torch.arange(pieces.size(1), device=pieces.device)
    is_inside = (spans[..., :1] <= positions) & (positions <= spans[..., 1:])
    return is_inside / is_inside.sum(-1, keepdim=True).clamp(min=1) @ pieces


def _mask_id(model_name: str) -> int:
    if (masked := cached_transformers.get_tokenizer(model_name).mask_token_id) is None:
        raise ConfigurationError(
            f"piece_dropout needs a piece that masks, which {model_name} lacks"
        )
    return int(masked)


def _keep_lowest_layers(model: Any, layers: int) -> None:
    depth = model.config.num_hidden_layers
    if not 1 <= layers <= depth:
        raise ConfigurationError(f"layers must be 1 to {depth}, not {layers}")
    del _layer_stack(model, depth)[layers:]
    model.config.num_hidden_layers = layers


def _layer_stack(model: nn.Module, depth: int) -> nn.ModuleList:
    for module in model.modules():
        if isinstance(module, nn.ModuleList) and len(module) == depth:
            return module
    raise ConfigurationError(f"{type(model).__name__} has no stack of layers to cut or fine-tune")
