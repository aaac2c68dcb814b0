"""Let one run of a BERT's graph take sentences of several lengths, laid end to end.

Weight products are faster on many rows, and do not mind where a sentence ends. Attention still runs
on each length apart, with no padding and no mask, so no bit of a result depends on the batch.
"""

from collections.abc import Iterator

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from emendo.models.cache import PACKED_INPUTS

_PLACES, _SIZES, _LENGTHS = PACKED_INPUTS
_MIXING = {"MatMul", "Conv", "Einsum", "RotaryEmbedding", "Sin"}  # other ways to see a neighbour


def pack(graph: onnx.GraphProto) -> None:
    """Rewrite the graph in place. One that is not a plain BERT stays as it is."""
    makers = {output: node for node in graph.node for output in node.output}
    attentions = [node for node in graph.node if node.op_type == "Attention"]
    plain = all(_is_plain(node, makers) for node in attentions)
    kinds = {node.op_type for node in graph.node}
    if not attentions or not plain or kinds & _MIXING or not any(map(_is_positions, graph.node)):
        return
    nodes = [new for node in graph.node for new in _rewrite(node, makers)]
    needed, kept = {output.name for output in graph.output}, []
    for node in reversed(nodes):
        if needed.intersection(node.output):
            needed.update(node.input)
            kept.append(onnx.NodeProto.FromString(node.SerializeToString()))
    del graph.node[:]
    graph.node.extend(reversed(kept))
    for name in PACKED_INPUTS:
        graph.input.append(helper.make_tensor_value_info(name, TensorProto.INT64, [None]))


def _is_plain(attention: onnx.NodeProto, makers: dict[str, onnx.NodeProto]) -> bool:
    """Its inputs are split into heads, and its mask is the all-true one that tracing leaves."""
    if any(makers[name].op_type != "Transpose" for name in attention.input[:3]):
        return False
    masks = (makers[name] for name in attention.input[3:])
    return all(
        m.op_type == "Expand" and makers[m.input[0]].op_type == "GreaterOrEqual" for m in masks
    )


def _is_positions(node: onnx.NodeProto) -> bool:
    return node.op_type == "Gather" and node.input[0].endswith("position_embeddings.weight")


def _rewrite(node: onnx.NodeProto, makers: dict[str, onnx.NodeProto]) -> Iterator[onnx.NodeProto]:
    out = node.output[0]
    if node.op_type == "Attention":
        yield from _by_length(node, [makers[name].input[0] for name in node.input[:3]])
        return
    if _is_positions(node):  # they start again with each sentence
        yield helper.make_node("Gather", [node.input[1], _PLACES], [f"{out}/index"], axis=1)
        node.input[1] = f"{out}/index"
    elif node.op_type == "Gather" and node.input[0].endswith("token_type_embeddings.weight"):
        yield helper.make_node("Sub", ["pieces", "pieces"], [f"{out}/index"])
        node.input[1] = f"{out}/index"
    elif node.op_type == "Transpose" and makers[node.input[0]].op_type == "Attention":
        node.CopyFrom(helper.make_node("Identity", node.input, node.output))
    yield node


def _by_length(attention: onnx.NodeProto, inputs: list[str]) -> Iterator[onnx.NodeProto]:
    """The inputs and the output are 1 x pieces x heads x width."""
    out = attention.output[0]

    def node(kind: str, given: list[str], name: str, **settings: object) -> onnx.NodeProto:
        named = [one if one in (*inputs, *PACKED_INPUTS) else f"{out}/{one}" for one in given]
        return helper.make_node(kind, named, [f"{out}/{name}"], **settings)  # type: ignore[arg-type]

    def constant(name: str, values: list[int]) -> onnx.NodeProto:
        return node("Constant", [], name, value=numpy_helper.from_array(np.array(values, np.int64)))

    body = [constant("any", [-1]), constant("same", [0, 0]), constant("row", [1, -1, 0, 0])]
    body.append(node("Concat", ["any", "length", "same"], "shape", axis=0))
    for part in "qkv":
        body.append(node("Reshape", [part, "shape"], f"{part}/rows"))
        body.append(node("Transpose", [f"{part}/rows"], f"{part}/heads", perm=[0, 2, 1, 3]))
    body.append(node("Attention", ["q/heads", "k/heads", "v/heads"], "heads"))
    body[-1].attribute.extend(attention.attribute)
    body.append(node("Transpose", ["heads"], "rows", perm=[0, 2, 1, 3]))
    body.append(node("Reshape", ["rows", "row"], "part"))
    ports = [
        helper.make_tensor_value_info(f"{out}/{name}", TensorProto.FLOAT, None)
        for name in ("q", "k", "v", "part")
    ]
    length = helper.make_tensor_value_info(f"{out}/length", TensorProto.INT64, [1])
    one_length = helper.make_graph(body, out, [*ports[:3], length], ports[3:])
    for part, name in zip("qkv", inputs, strict=True):
        yield node("SplitToSequence", [name, _SIZES], f"{part}/parts", axis=1)
    yield node("SplitToSequence", [_LENGTHS], "each")
    yield node("SequenceMap", ["q/parts", "k/parts", "v/parts", "each"], "parts", body=one_length)
    yield helper.make_node("ConcatFromSequence", [f"{out}/parts"], [out], axis=1)
