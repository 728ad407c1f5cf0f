"""The formats of the open models, from their chat templates, and which model writes which."""

import re
from dataclasses import replace
from functools import lru_cache
from types import MappingProxyType

from tagfeed.chat._format import NAME, Call, Format, Span, Value

_THINK = Span("<think>", "</think>")
_QWEN = ("<|im_end|>", "<|endoftext|>")
_DEEPSEEK = ("<｜end▁of▁sentence｜>", "<｜Assistant｜>")
_DEEPSEEK_CALLS = Span("<｜tool▁calls▁begin｜>", "<｜tool▁calls▁end｜>")
_HARMONY_ENDS = ("<|end|>", "<|return|>", "<|start|>assistant")


def _dsml(name: str, section: str, gap: str = "") -> Format:
    def markers(word: str) -> tuple[str, str]:
        return f"<｜DSML｜{gap}{word}", f"</｜DSML｜{gap}{word}>"

    key = r'name="(?P<key>[^"]*)"(?:\s+string="(?:(?P<string>true)|(?P<json>false))")?'
    value = Value(*markers("parameter"), head=">", pattern=key)
    opener, closer = markers(section)
    return Format(
        name,
        reasoning=_THINK,
        section=Span(opener + ">", closer),
        calls=Call(*markers("invoke"), head=">", pattern=f'name="{NAME}"\\s*/?', arguments=value),
        ignore=_DEEPSEEK,
    )


_ALL = (
    Format("hermes", reasoning=_THINK, calls=Call("<tool_call>", "</tool_call>"), ignore=_QWEN),
    Format(
        "qwen-xml",
        reasoning=_THINK,
        section=Span("<tool_call>", "</tool_call>"),
        calls=Call(
            "<function=",
            "</function>",
            head=">",
            arguments=Value("<parameter=", "</parameter>", head=">", padded=True),
        ),
        ignore=_QWEN,
    ),
    Format(
        "deepseek-v3",
        reasoning=_THINK,
        section=_DEEPSEEK_CALLS,
        calls=Call(
            "<｜tool▁call▁begin｜>",
            ("```<｜tool▁call▁end｜>", "```\n<｜tool▁call▁end｜>", "<｜tool▁call▁end｜>"),
            head="```json",
            pattern=f"function<｜tool▁sep｜>{NAME}",
        ),
        ignore=_DEEPSEEK,
        trims=False,
    ),
    Format(
        "deepseek-v3.1",
        reasoning=_THINK,
        section=_DEEPSEEK_CALLS,
        calls=Call("<｜tool▁call▁begin｜>", "<｜tool▁call▁end｜>", head="<｜tool▁sep｜>"),
        ignore=_DEEPSEEK,
        trims=False,
    ),
    _dsml("deepseek-v3.2", "function_calls"),
    _dsml("deepseek-v4", "tool_calls"),
    _dsml("deepseek-v4.1", "calls", gap=" "),
    Format(
        "glm",
        reasoning=_THINK,
        calls=Call(
            "<tool_call>",
            "</tool_call>",
            arguments=Value(
                "<arg_key>", "</arg_value>", head="<arg_value>", pattern="(?P<key>.+)</arg_key>"
            ),
        ),
        ignore=("<|endoftext|>", "<|user|>", "<|assistant|>", "<|observation|>"),
    ),
    Format(
        "kimi-k2",
        reasoning=_THINK,
        section=Span("<|tool_calls_section_begin|>", "<|tool_calls_section_end|>"),
        calls=Call(
            "<|tool_call_begin|>",
            "<|tool_call_end|>",
            head="<|tool_call_argument_begin|>",
            # The template needs this id back in the history, as it was written.
            pattern=r"(?P<id>(?:functions\.)?(?P<name>\w[\w.:/-]*?)(?::\d+)?)",
        ),
        ignore=("<|im_end|>", "<|im_middle|>"),
        trims=False,
    ),
    Format(
        "kimi-k3",
        reasoning=Span(
            "<|open|>think<|sep|>", ("<|close|>think<|sep|>", "<|open|>response<|sep|>")
        ),
        section=Span("<|open|>tools<|sep|>", "<|close|>tools<|sep|>"),
        calls=Call(
            "<|open|>call ",
            "<|close|>call<|sep|>",
            head="<|sep|>",
            pattern=rf'tool="{NAME}"(\s+\w+="[^"<]*")*',
            arguments=Value(
                ("<|open|>argument ", "<|open|>json "),
                ("<|close|>argument<|sep|>", "<|close|>json<|sep|>"),
                head="<|sep|>",
                pattern=r'(key="(?P<key>[^"]*)"\s*)?(type="((?P<string>string)|(?P<json>\w+))")?',
                entities=True,
            ),
        ),
        ignore=(
            "<|open|>response<|sep|>",
            "<|close|>response<|sep|>",
            "<|close|>message<|sep|>",
            "<|end_of_msg|>",
        ),
        trims=False,
        opens_reasoning=True,
    ),
    Format(
        "harmony",
        reasoning=Span("<|channel|>analysis", _HARMONY_ENDS, head="<|message|>"),
        content=Span("<|channel|>", _HARMONY_ENDS, head="<|message|>"),
        calls=Call(
            (" to=", *(f"<|channel|>{each} to=" for each in ("commentary", "analysis", "final"))),
            ("<|call|>", *_HARMONY_ENDS),
            head="<|message|>",
            # The built-in `python` takes code, not arguments.
            pattern=rf"(?:functions\.|(?!python\b|assistant\b)){NAME}(?:[\s<].*)?",
        ),
        ignore=("<|call|>", *_HARMONY_ENDS),
        trims=False,
    ),
    Format(
        "mistral",
        reasoning=Span(("[THINK]", "<think>"), ("[/THINK]", "</think>")),
        calls=(
            # Some detokenizers drop [ARGS].
            Call("[TOOL_CALLS]", head="{", pattern=NAME + r"(\[CALL_ID](?P<id>\w+))?(\[ARGS])?"),
            Call(("[TOOL_CALLS][", "[TOOL_CALLS] [")),
        ),
        ignore=("</s>", "[/INST]", "[/TOOL_RESULTS]"),
        trims=False,
    ),
    Format(
        "llama",
        calls=(
            Call("{", unmarked=True),
            Call("[", arguments="python", unmarked=True),
            Call(tuple(f"<|python_tag|>{blanks}{{" for blanks in ("", " ", "\n", "\n\n", "\r\n"))),
            Call("<|python_tag|>", arguments="python", pattern=r"(?P<name>\w+)\.call"),
            Call("<|python_tag|>[", arguments="python"),
            Call("<|python_start|>", "<|python_end|>", arguments="python"),
            Call("<function=", "</function>", head=">"),
        ),
        ignore=("<|eom_id|>", "<|eot_id|>", "<|eom|>", "<|eot|>", "<|end_of_text|>"),
        trims=False,
    ),
    Format(
        "gemma4",
        reasoning=Span("<|channel>thought", "<channel|>"),
        calls=Call("<|tool_call>call:", "<tool_call|>", head="{", arguments="bare", quote='<|"|>'),
        ignore=("<turn|>", "<|tool_response>", "<tool_response|>", "<eos>"),
    ),
)
FORMATS = MappingProxyType({each.name: each for each in _ALL})

# The first row whose pattern is found in a model's id gives its format, and says whether its
# template opens the reasoning by default. In the id, each of `_ :@` has become a hyphen.
_DEEPSEEK_V = r"deepseek[-.]?(chat-)?v"
_MODELS = (
    (r"deepseek[-.]?r1", "deepseek-v3", True),
    (_DEEPSEEK_V + r"4\.1", "deepseek-v4.1", True),
    (_DEEPSEEK_V + r"4(?!\.\d)", "deepseek-v4", False),
    (_DEEPSEEK_V + r"3\.(1|2-exp)", "deepseek-v3.1", False),
    (_DEEPSEEK_V + r"3\.2", "deepseek-v3.2", False),
    (_DEEPSEEK_V + r"3(?!\.\d)", "deepseek-v3", False),
    (r"qwen-?3-?(coder|xml)", "qwen-xml", False),
    (r"qwen-?3\.5-(0\.8|2)b", "qwen-xml", False),
    (r"qwen-?3\.[5-9]|nemotron-?3(?!\d|-\d+b)", "qwen-xml", True),
    (r"qwq|qwen-?3.*thinking", "hermes", True),
    (r"qwen-?(2\.5|3(?!\d))|hermes|smollm3", "hermes", False),
    (r"glm-?4\.[56]", "glm", False),
    (r"glm-?(4\.7|5)", "glm", True),
    (r"kimi-?k3", "kimi-k3", True),
    (r"kimi-?k2\.[5-9]", "kimi-k2", True),
    (r"kimi-?k2", "kimi-k2", False),
    (r"gpt-?oss", "harmony", False),
    (r"(mis|mix|minis|magis|devs|codes|pix|vox)tral", "mistral", False),
    (r"llama-?v?(3\.[1-3]|4)(?!\d|b)(?!.*nemotron)", "llama", False),
    (r"gemma-?4(?!b)|diffusiongemma", "gemma4", False),
)
# Hosts that allow no dot in a name spell 3.1 as 3p1, 3_1 or 3-1. A size, as in 3-8b, is no version.
_VERSION = re.compile(r"(?<![\d.])(\d)[p-](\d)(?![\w.])")


def format_of(model: str | Format) -> Format:
    """Return the format that a model's id or a format's name stands for."""
    if isinstance(model, Format):
        return model
    if not isinstance(model, str):
        raise TypeError(f"model must be a str or a Format, not {type(model).__name__}")
    return _named(model)


@lru_cache(maxsize=256)
def _named(model: str) -> Format:
    words = _VERSION.sub(r"\1.\2", re.sub(r"[_ :@]", "-", model.lower()))
    if words in FORMATS:
        return FORMATS[words]
    # A folder or an owner may have another model's name, so the last part that has one counts.
    for part in reversed(re.split(r"[/\\]", words)):
        for pattern, name, opens in _MODELS:
            if re.search(pattern, part):
                return _variant(name, opens)
    raise ValueError(
        f"the format of the model {model!r} is not known: "
        f"give a chat.Format, or one of {', '.join(FORMATS)}"
    )


@lru_cache
def _variant(name: str, opens_reasoning: bool) -> Format:
    return replace(FORMATS[name], opens_reasoning=opens_reasoning)
