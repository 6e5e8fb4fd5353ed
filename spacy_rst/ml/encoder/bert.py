"""BERT and RoBERTa as plain torch modules, with Hugging Face's names for the weights.

Importing transformers' classes for them takes longer than all the rest of loading a model.
"""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, scaled_dot_product_attention

ROBERTA_TYPES = {"roberta", "xlm-roberta", "camembert"}
BERT_TYPES = {"bert", *ROBERTA_TYPES}  # the model types that share BERT's layers

Config = Mapping[str, Any]


def is_bert(config: Config) -> bool:
    """Tell whether a Hugging Face config describes an encoder that `Bert` can run."""
    return (
        config.get("model_type") in BERT_TYPES
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
    )


def position_offset(config: Config) -> int:
    """Count the position vectors that come before the one for a window's first piece.

    RoBERTa numbers its positions from one more than the id of its padding token. A stored model's
    config records the offset that it was trained with.
    """
    if config.get("model_type") not in ROBERTA_TYPES:
        return 0
    return config.get("position_offset", config.get("pad_token_id", 1) + 1)


def head_width(config: Config) -> int:
    """Return the width of one attention head. A pruned encoder's config records it."""
    return config.get("head_width") or config["hidden_size"] // config["num_attention_heads"]


def _empty(*shape: int) -> nn.Parameter:
    return nn.Parameter(torch.empty(shape))


def _embedding(rows: int, width: int) -> nn.Embedding:
    return nn.Embedding(rows, width, _weight=_empty(rows, width))


def _linear(inputs: int, outputs: int) -> nn.Linear:
    layer = nn.Linear(1, 1)  # at full size, it would spend time drawing random weights
    layer.weight, layer.bias = _empty(outputs, inputs), _empty(outputs)
    layer.in_features, layer.out_features = inputs, outputs
    return layer


class ResidualNorm(nn.Module):
    """The end of a sublayer: LayerNorm(dropout(W x + b) + residual)."""

    def __init__(self, inputs: int, config: Config) -> None:
        super().__init__()
        self.dense = _linear(inputs, config["hidden_size"])
        self.LayerNorm = nn.LayerNorm(config["hidden_size"], config["layer_norm_eps"])
        self.dropout = nn.Dropout(config["hidden_dropout_prob"])

    def forward(self, inputs: Tensor, residual: Tensor) -> Tensor:
        """Project `inputs`, of shape (windows, length, inputs), add the residual, and normalise.

        The residual and the result have shape (windows, length, width).
        """
        return self.LayerNorm(self.dropout(self.dense(inputs)) + residual)


class Layer(nn.Module):
    """One transformer layer: self-attention, then a feed-forward network."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        width, inner = config["hidden_size"], config["intermediate_size"]
        self.heads = config["num_attention_heads"]
        attended = self.heads * head_width(config)
        projections = {name: _linear(width, attended) for name in ("query", "key", "value")}
        self.attention: Any = nn.ModuleDict(
            {"self": nn.ModuleDict(projections), "output": ResidualNorm(attended, config)}
        )
        self.intermediate = nn.ModuleDict({"dense": _linear(width, inner)})
        self.output = ResidualNorm(inner, config)

    def forward(self, states: Tensor, visible: Tensor | None) -> Tensor:
        """Transform `states`, of shape (windows, length, width), into states of the same shape.

        visible: flags of shape (windows, 1, 1, length), false at padding, or None if there is none.
        """
        query, key, value = (
            project(states).unflatten(2, (self.heads, -1)).transpose(1, 2)
            for project in self.attention["self"].values()
        )
        if value.requires_grad and value.is_cpu:  # there the fused kernel's backward pass is slow
            scores = query * query.shape[-1] ** -0.5 @ key.mT
            if visible is not None:
                scores = scores.masked_fill(~visible, -torch.inf)
            mixed = scores.softmax(-1) @ value
        else:
            mixed = scaled_dot_product_attention(query, key, value, visible)
        states = self.attention["output"](mixed.transpose(1, 2).flatten(2), states)
        return self.output(gelu(self.intermediate["dense"](states)), states)


class Bert(nn.Module):
    """A BERT encoder without a pooler. The caller must load its weights."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        width, self.offset = config["hidden_size"], position_offset(config)
        self.embeddings: Any = nn.ModuleDict()
        self.embeddings.word_embeddings = _embedding(config["vocab_size"], width)
        self.embeddings.position_embeddings = _embedding(config["max_position_embeddings"], width)
        self.embeddings.token_type_embeddings = _embedding(config["type_vocab_size"], width)
        self.embeddings.LayerNorm = nn.LayerNorm(width, config["layer_norm_eps"])
        self.dropout = nn.Dropout(config["hidden_dropout_prob"])
        layers = nn.ModuleList(Layer(config) for _ in range(config["num_hidden_layers"]))
        self.encoder: Any = nn.ModuleDict({"layer": layers})

    def get_input_embeddings(self) -> nn.Module:
        """Return the word-piece embeddings, as Hugging Face's models do."""
        return self.embeddings.word_embeddings

    def forward(self, ids: Tensor, attention_mask: Tensor | None = None) -> tuple[Tensor]:
        """Encode piece ids of shape (windows, length).

        attention_mask: flags of the same shape, true for all but padding.
        Returns vectors of shape (windows, length, width), in a tuple as Hugging Face's models do.
        """
        tables = self.embeddings
        states = tables.word_embeddings(ids) + tables.token_type_embeddings.weight[0]
        positions = tables.position_embeddings.weight[self.offset : self.offset + ids.shape[1]]
        states = self.dropout(tables.LayerNorm(states + positions))
        if states.is_cpu and torch.is_autocast_enabled("cpu"):  # spares a cast at every layer
            states = states.bfloat16()
        visible = None if attention_mask is None else attention_mask[:, None, None].bool()
        for layer in self.encoder.layer:
            states = layer(states, visible)
        return (states,)
