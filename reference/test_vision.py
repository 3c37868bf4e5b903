"""The pretrained networks that look at images and text, beside transformers'."""

import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

TINY = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2, "num_attention_heads": 4}


@pytest.fixture(autouse=True)
def _no_gradients():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


def shaken(model):
    """With no bias left at 0 and no gain at 1, so that each of them counts."""
    for parameter in model.parameters():
        parameter.add_(0.1 * torch.randn_like(parameter))
    return model.eval()


@pytest.fixture
def ours(probe, tmp_path):
    def call(task, model, **tensors):
        save_file({name: tensor.contiguous() for name, tensor in tensors.items()}, tmp_path / "in")
        probe("vision", task, model, tmp_path / "in", tmp_path / "out")
        return load_file(tmp_path / "out")

    return call


def assert_close(actual, expected):
    torch.testing.assert_close(actual, expected, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize(("end", "activation"), [(2, "quick_gelu"), (7, "gelu")])
def test_clip_text(ours, tmp_path, end, activation):
    config = transformers.CLIPTextConfig(**TINY, vocab_size=50, eos_token_id=end, hidden_act=activation)
    model = shaken(transformers.CLIPTextModel(config))
    model.save_pretrained(tmp_path)
    tokens = torch.tensor([[1, 9, 49, 7, 7], [1, 7, 30, 49, 49]])
    result, theirs = ours("clip_text", tmp_path, tokens=tokens), model(tokens)
    assert_close(result["states"], theirs.last_hidden_state)
    assert_close(result["pooled"], theirs.pooler_output)
