"""ONNX Runtime as a benchmark worker: peer_onnx.py ENCODER WORKLOAD MODEL"""

import os
import sys
from pathlib import Path

import onnxruntime
from workload import serve

if __name__ == "__main__":
    encoder, workload, model = map(Path, sys.argv[1:])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = int(os.environ["OMP_NUM_THREADS"])
    # Its threads spin within a batch, but must not take the cores while kdlab has its turn.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    names = [given.name for given in session.get_inputs()]
    serve(encoder, workload, lambda batch: session.run(None, {name: batch[name] for name in names}))
