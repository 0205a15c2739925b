"""Writes FOLDER/fused.onnx and FOLDER/plain.onnx with int8 weights: export_onnx.py ENCODER WORKLOAD FOLDER"""

import sys
import tempfile
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model
from peer_transformers import load_tagger


def export(encoder: Path, workload: Path, folder: Path, scratch: Path) -> None:
    # ONNX Runtime recognises attention only in the eager form, as the tracing exporter writes it.
    model = load_tagger(encoder, workload, attn_implementation="eager").eval()
    ids = torch.full((2, 9), 5)
    names = ["input_ids", "attention_mask"]
    torch.onnx.export(
        model,
        (ids, torch.ones_like(ids).tril(4)),
        scratch / "plain.onnx",
        input_names=names,
        dynamic_axes={name: {0: "batch", 1: "piece"} for name in names},
        dynamo=False,
    )
    config = model.config
    fused = optimize_model(
        str(scratch / "plain.onnx"), "bert", config.num_attention_heads, config.hidden_size
    )
    if fused.get_fused_operator_statistics()["Attention"] != config.num_hidden_layers:
        sys.exit("ONNX Runtime did not fuse the attention, so it would not run at its best")
    fused.save_model_to_file(str(scratch / "fused.onnx"), use_external_data_format=True)
    for name in ("plain.onnx", "fused.onnx"):
        quantize_dynamic(
            scratch / name, folder / name, extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT}
        )


if __name__ == "__main__":
    encoder, workload, folder = map(Path, sys.argv[1:])
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        export(encoder, workload, folder, Path(scratch))
