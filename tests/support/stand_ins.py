"""Makes float nets, of the published files' names, from the publisher's quantised variants.

usage: stand_ins.py QUANTISED-FOLDER NEW-FOLDER

Each weight there is a small graph: blocks of integers, a DequantizeLinear, perhaps a Reshape.
ONNX's reference evaluator computes those graphs once, and the results replace them.
"""

import sys
from pathlib import Path

import numpy as np
import onnx
from onnx.reference import ReferenceEvaluator


def fold_constants(model: onnx.ModelProto) -> None:
    graph = model.graph
    known = {tensor.name for tensor in graph.initializer}
    constant, varying = [], []
    for node in graph.node:
        if known.issuperset(node.input):
            constant.append(node)
            known.update(node.output)
        else:
            varying.append(node)

    needed = sorted(known.intersection(name for node in varying for name in node.input))
    outputs = [onnx.ValueInfoProto(name=name) for name in needed]
    weights = onnx.helper.make_graph(constant, "weights", [], outputs, graph.initializer)
    opsets = {opset.domain: opset.version for opset in model.opset_import}
    values = ReferenceEvaluator(weights, opsets=opsets).run(None, {})

    inputs = [value for value in graph.input if any(value.name in n.input for n in varying)]
    tensors = [
        onnx.numpy_helper.from_array(np.asarray(v), n) for v, n in zip(values, needed, strict=True)
    ]
    graph.CopyFrom(onnx.helper.make_graph(varying, graph.name, inputs, graph.output, tensors))


def main(quantised: Path, folder: Path) -> None:
    partial = folder.with_suffix(".partial")
    partial.mkdir(exist_ok=True)
    for path in quantised.glob("*_int8bq.onnx"):
        model = onnx.load(path)
        fold_constants(model)
        onnx.save(model, partial / path.name.replace("_int8bq", ""))
    partial.rename(folder)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
