"""Reads an open model's reply into its answer, its reasoning and its tool calls."""

from tagfeed.chat._format import Call, Format, Span, Value
from tagfeed.chat._formats import FORMATS
from tagfeed.chat._model import (
    Arguments,
    CallEnd,
    CallStart,
    Content,
    Delta,
    Message,
    Reasoning,
    ToolCall,
)
from tagfeed.chat._openai import aopenai_chunks, openai_chunks
from tagfeed.chat._reader import Reader, parse

__all__ = [
    "FORMATS",
    "Arguments",
    "Call",
    "CallEnd",
    "CallStart",
    "Content",
    "Delta",
    "Format",
    "Message",
    "Reader",
    "Reasoning",
    "Span",
    "ToolCall",
    "Value",
    "aopenai_chunks",
    "openai_chunks",
    "parse",
]
