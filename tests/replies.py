"""Writes a message as each model would, without our formats, and checks what is read back."""

import json
import random

from tagfeed import chat


def dumps(value):
    return json.dumps(value, ensure_ascii=False)


def plain(value):
    return value if isinstance(value, str) else dumps(value)


def think(reasoning, pad="", after=""):
    return f"<think>{pad}{reasoning}{pad}</think>{after}" if reasoning else ""


def hermes(reasoning, content, calls):
    blocks = [f"<tool_call>\n{dumps({'name': n, 'arguments': a})}\n</tool_call>" for n, a in calls]
    return think(reasoning, "\n", "\n\n") + "\n".join(filter(None, [content, *blocks]))


def qwen_xml(reasoning, content, calls):
    blocks = [
        f"<tool_call>\n<function={name}>\n"
        + "".join(f"<parameter={k}>\n{plain(v)}\n</parameter>\n" for k, v in arguments.items())
        + "</function>\n</tool_call>"
        for name, arguments in calls
    ]
    return think(reasoning, "\n", "\n\n") + "\n\n".join(filter(None, [content, "\n".join(blocks)]))


def deepseek(spell):
    def write(reasoning, content, calls):
        blocks = [f"<｜tool▁call▁begin｜>{spell(n, dumps(a))}<｜tool▁call▁end｜>" for n, a in calls]
        section = f"<｜tool▁calls▁begin｜>{''.join(blocks)}<｜tool▁calls▁end｜>" if calls else ""
        return think(reasoning) + content + section

    return write


def dsml(section, gap=""):
    def element(word, attributes, body):
        return f"<｜DSML｜{gap}{word}{attributes}>{body}</｜DSML｜{gap}{word}>"

    def invoke(name, arguments):
        values = [
            element("parameter", f' name="{k}" string="{dumps(isinstance(v, str))}"', plain(v))
            for k, v in arguments.items()
        ]
        return element("invoke", f' name="{name}"', "\n" + "\n".join(values) + "\n")

    def write(reasoning, content, calls):
        body = "\n" + "\n".join(invoke(*call) for call in calls) + "\n"
        return think(reasoning) + content + ("\n\n" + element(section, "", body) if calls else "")

    return write


def glm(reasoning, content, calls):
    blocks = [
        f"<tool_call>{name}"
        + "".join(f"<arg_key>{k}</arg_key><arg_value>{plain(v)}</arg_value>" for k, v in a.items())
        + "</tool_call>"
        for name, a in calls
    ]
    return think(reasoning) + content + "".join(blocks)


def kimi_k2(reasoning, content, calls):
    blocks = "".join(
        f"<|tool_call_begin|>functions.{name}:{number}"
        f"<|tool_call_argument_begin|>{dumps(arguments)}<|tool_call_end|>"
        for number, (name, arguments) in enumerate(calls)
    )
    section = f"<|tool_calls_section_begin|>{blocks}<|tool_calls_section_end|>" if calls else ""
    return think(reasoning) + content + section


def type_of(value):
    names = {str: "string", bool: "boolean", list: "array", dict: "object", type(None): "null"}
    return names.get(type(value), "number")


def kimi_k3(reasoning, content, calls):
    def element(word, body, attributes=""):
        return f"<|open|>{word}{attributes}<|sep|>{body}<|close|>{word}<|sep|>"

    def values(arguments):
        return "".join(
            element("argument", plain(v), f' key="{k}" type="{type_of(v)}"')
            for k, v in arguments.items()
        )

    blocks = [
        element("call", values(arguments), f' tool="{name}" index="{number}"')
        for number, (name, arguments) in enumerate(calls, 1)
    ]
    return (
        (element("think", reasoning) if reasoning else "")
        + element("response", content)
        + (element("tools", "".join(blocks)) if calls else "")
        + "<|close|>message<|sep|>"
    )


def harmony(reasoning, content, calls):
    messages = [f"<|channel|>analysis<|message|>{reasoning}<|end|>"] if reasoning else []
    if content:
        messages += [f"<|channel|>{'commentary' if calls else 'final'}<|message|>{content}<|end|>"]
    messages += [
        f"<|channel|>commentary to=functions.{n} <|constrain|>json<|message|>{dumps(a)}<|call|>"
        for n, a in calls
    ]
    return "<|start|>assistant".join(messages)


def mistral(reasoning, content, calls):
    blocks = "".join(f"[TOOL_CALLS]{name}[ARGS]{dumps(arguments)}" for name, arguments in calls)
    return (f"[THINK]{reasoning}[/THINK]" if reasoning else "") + content + blocks


def mistral_list(reasoning, content, calls):
    listed = dumps([{"name": name, "arguments": arguments} for name, arguments in calls])
    return think(reasoning) + content + (f"[TOOL_CALLS] {listed}" if calls else "")


def llama_json(reasoning, content, calls):
    blocks = "; ".join(dumps({"name": name, "parameters": arguments}) for name, arguments in calls)
    return content + ("<|python_tag|>" if content and calls else "") + blocks


def llama_python(reasoning, content, calls):
    listed = ", ".join(f"{n}({', '.join(f'{k}={v!r}' for k, v in a.items())})" for n, a in calls)
    if content and calls:
        return f"{content}<|python_start|>[{listed}]<|python_end|>"
    return f"[{listed}]" if calls else content


def gemma(reasoning, content, calls):
    def spell(value):
        if isinstance(value, dict):
            return "{" + ",".join(f"{key}:{spell(each)}" for key, each in value.items()) + "}"
        if isinstance(value, list):
            return "[" + ",".join(map(spell, value)) + "]"
        return f'<|"|>{value}<|"|>' if isinstance(value, str) else dumps(value)

    blocks = "".join(f"<|tool_call>call:{name}{spell(a)}<tool_call|>" for name, a in calls)
    return (f"<|channel>thought\n{reasoning}\n<channel|>" if reasoning else "") + content + blocks


# By a name for the test: the format's name, and the writer.
WRITERS = {
    "hermes": ("hermes", hermes),
    "qwen-xml": ("qwen-xml", qwen_xml),
    "deepseek-v3": (
        "deepseek-v3",
        deepseek(lambda name, text: f"function<｜tool▁sep｜>{name}\n```json\n{text}\n```"),
    ),
    "deepseek-v3.1": ("deepseek-v3.1", deepseek(lambda name, text: f"{name}<｜tool▁sep｜>{text}")),
    "deepseek-v3.2": ("deepseek-v3.2", dsml("function_calls")),
    "deepseek-v4": ("deepseek-v4", dsml("tool_calls")),
    "deepseek-v4.1": ("deepseek-v4.1", dsml("calls", " ")),
    "glm": ("glm", glm),
    "kimi-k2": ("kimi-k2", kimi_k2),
    "kimi-k3": ("kimi-k3", kimi_k3),
    "harmony": ("harmony", harmony),
    "mistral": ("mistral", mistral),
    "mistral-list": ("mistral", mistral_list),
    "llama-json": ("llama", llama_json),
    "llama-python": ("llama", llama_python),
    "gemma4": ("gemma4", gemma),
}


def tools_for(calls):
    """Tools whose schemas declare the types that these calls use."""
    return [
        {
            "type": "function",
            "function": {
                "name": name,
                "parameters": {
                    "type": "object",
                    "properties": {key: {"type": type_of(v)} for key, v in arguments.items()},
                },
            },
        }
        for name, arguments in calls
    ]


def random_pieces(text, seed):
    sizes, chunks, start = random.Random(seed), [], 0
    while start < len(text):
        chunks.append(text[start : start + sizes.randint(1, 24)])
        start += len(chunks[-1])
    return chunks


def added_up(deltas, message):
    """Check that the deltas are in order and add up to `message`, and return that."""
    texts, started, calls, count = {chat.Content: "", chat.Reasoning: ""}, {}, {}, 0
    for delta in deltas:
        if isinstance(delta, chat.CallStart):
            assert delta.index == count
            started[delta.index], count = [delta.id, delta.name, ""], count + 1
        elif isinstance(delta, chat.CallEnd):
            call_id, name, arguments = started.pop(delta.index)
            assert delta.whole == (delta.call is not None)
            if delta.whole:
                assert (delta.call, delta.call.id) == (chat.ToolCall("", name, arguments), call_id)
                calls[delta.index] = delta.call
        elif isinstance(delta, chat.Arguments):
            assert delta.text
            started[delta.index][2] += delta.text
        else:
            assert delta.text
            texts[type(delta)] += delta.text
    assert not started
    assert [text or None for text in texts.values()] == [message.content, message.reasoning]
    assert [calls[index] for index in sorted(calls)] == message.tool_calls
    return message


def read(text, model, cut=False, **options):
    """Return a reply's message, which must not depend on its chunks."""
    whole = chat.parse(text, model, cut=cut, **options)
    for chunks in ([text], text, random_pieces(text, len(text))):
        reader = chat.Reader(model, **options)
        deltas = [delta for chunk in chunks for delta in reader.feed(chunk)]
        assert added_up(deltas + reader.end(cut), reader.message) == whole
    return whole


def calls_of(message):
    return [(call.name, json.loads(call.arguments)) for call in message.tool_calls]
