"""Turns a text into a vector. Only the model's own process imports this."""

from typing import Any

import numpy as np
import onnxruntime
from tokenizers import Tokenizer, Truncation

MAX_TOKENS = 128


class Encoder:
    def __init__(self, weights: str, tokenizer: str) -> None:
        described = Tokenizer.from_file(tokenizer)
        described.padding, described.truncation = None, Truncation(max_length=MAX_TOKENS)
        self._tokenizer = described.compile()
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]

    def vector_of(self, text: str) -> Any:
        mean = self.tokens_of(text).mean(axis=0)
        return mean / np.linalg.norm(mean)

    def tokens_of(self, text: str) -> Any:
        """One text at a time: a quantized model's answer depends on the rest of its batch."""
        text = text.encode(errors="replace").decode()  # half a surrogate pair would be refused
        ids = np.array([self._tokenizer.encode(text).ids], "int64")
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        return self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
