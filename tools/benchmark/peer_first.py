"""Transformers from its start to a first prediction: peer_first.py ENCODER TEXT"""

import sys

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

if __name__ == "__main__":
    folder, text = sys.argv[1:]
    inputs = AutoTokenizer.from_pretrained(folder)(
        text.split(), is_split_into_words=True, return_tensors="pt"
    )
    with torch.inference_mode():
        print(AutoModelForTokenClassification.from_pretrained(folder)(**inputs).logits.argmax(-1).tolist())
