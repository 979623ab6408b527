"""llama.cpp's server on loopback, with a small model from Hugging Face that is converted to GGUF on first use."""

import contextlib
import json
import re
import subprocess
import time
import urllib.request
from pathlib import Path

from tests.apps.server import free_port
from tests.helpers import ROOT

TEXT_MODEL, VISION_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct", "HuggingFaceTB/SmolVLM-256M-Instruct"
VISION_NAMES = {
    r"model.vision_model.embeddings.patch_embedding": "v.patch_embd",
    r"model.vision_model.embeddings.position_embedding": "v.position_embd",
    r"model.vision_model.post_layernorm": "v.post_ln",
    r"model.vision_model.encoder.layers": "v.blk",
    r"model.connector.modality_projection.proj": "mm.model.fc",
    r"self_attn\.(\w+)_proj": r"attn_\1",
    r"layer_norm": "ln",
    r"mlp.fc1": "ffn_up",
    r"mlp.fc2": "ffn_down",
}


def weights_in(folder):
    import numpy

    data = (folder / "model.safetensors").read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    for name, about in json.loads(data[8:start]).items():
        if name != "__metadata__":  # bfloat16 is the upper half of a float32, and numpy has no type for it
            halves = numpy.frombuffer(
                data[start + about["data_offsets"][0] : start + about["data_offsets"][1]], numpy.uint16
            )
            yield name, (halves.astype(numpy.uint32) << 16).view(numpy.float32).reshape(about["shape"])


def save(writer, tensors):
    import gguf

    for name, tensor in tensors:
        if tensor.ndim == 2 and tensor.shape[1] % 32 == 0 and "position" not in name:
            kind = gguf.GGMLQuantizationType.Q8_0
            writer.add_tensor(name, gguf.quantize(tensor, kind), raw_dtype=kind)
        else:
            writer.add_tensor(name, tensor)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def convert_text(folder, config, path):
    import gguf

    writer, heads = (
        gguf.GGUFWriter(path, "llama"),
        {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]},
    )
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    tokenizer = json.loads((folder / "tokenizer.json").read_text("utf-8"))
    added = {each["id"]: each["content"] for each in tokenizer["added_tokens"]}
    tokens = {number: token for token, number in tokenizer["model"]["vocab"].items()} | added
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([tokens.get(n, f"[PAD{n}]") for n in range(config["vocab_size"])])
    writer.add_token_types([3 if n in added else 1 for n in range(config["vocab_size"])])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])

    def tensors():
        for name, tensor in weights_in(folder):
            if "vision_model" not in name and "connector" not in name:
                if count := heads.get(name.split(".")[-2]):  # llama.cpp pairs the rotary dimensions differently
                    tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
                yield names.get_name(name.replace("text_model.", ""), (".weight",)), tensor

    save(writer, tensors())


def convert_vision(folder, config, path):
    import gguf

    writer, vision = gguf.GGUFWriter(path, "clip"), config["vision_config"]
    writer.add_bool("clip.has_vision_encoder", True)
    writer.add_bool("clip.use_gelu", True)
    writer.add_string("clip.projector_type", "idefics3")
    sizes = {
        "image_size": vision["image_size"],
        "preproc_image_size": vision["image_size"],
        "patch_size": vision["patch_size"],
    }
    sizes |= {
        "embedding_length": vision["hidden_size"],
        "feed_forward_length": 4 * vision["hidden_size"],
        "block_count": 12,
    }
    sizes |= {
        "attention.head_count": vision["num_attention_heads"],
        "projection_dim": config["text_config"]["hidden_size"],
    }
    for key, size in (sizes | {"projector.scale_factor": config["scale_factor"]}).items():
        writer.add_uint32(f"clip.vision.{key}", size)
    writer.add_float32("clip.vision.attention.layer_norm_epsilon", 1e-6)
    writer.add_array("clip.vision.image_mean", [0.5] * 3)
    writer.add_array("clip.vision.image_std", [0.5] * 3)

    def renamed(name):
        for old, new in VISION_NAMES.items():
            name = re.sub(old, new, name)
        return name

    save(
        writer,
        (
            (renamed(name), tensor)
            for name, tensor in weights_in(folder)
            if "vision_model" in name or "connector" in name
        ),
    )


@contextlib.contextmanager
def model_server(name):
    """Gives its base URL."""
    from huggingface_hub import snapshot_download

    folder = Path(snapshot_download(name, allow_patterns=["*.json", "*.safetensors", "merges.txt"]))
    config, path = json.loads((folder / "config.json").read_text()), ROOT / ".tools" / f"{name.split('/')[1]}.gguf"
    sees = ["--mmproj", path.with_suffix(".vision.gguf")] if "vision_config" in config else []
    if not path.exists():
        convert_text(folder, config.get("text_config", config), path)
    if sees and not sees[1].exists():
        convert_vision(folder, config, sees[1])
    url = f"http://127.0.0.1:{(port := free_port())}"
    words = [
        ROOT / ".tools/llama/bin/llama-server",
        "-m",
        path,
        *sees,
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        "-c",
        "4096",
        "-np",
        "1",
        "-t",
        "1",
    ]
    with path.with_suffix(".log").open("w") as log, subprocess.Popen(words, stdout=log, stderr=log) as server:
        try:
            while server.poll() is None:
                with contextlib.suppress(OSError), urllib.request.urlopen(f"{url}/health"):
                    break
                time.sleep(0.5)
            yield f"{url}/v1"
        finally:
            server.terminate()
