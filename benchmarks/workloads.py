"""The documents that are timed: real ones where they are at hand, and seeded ones."""

import html
import json
import os
import random
from functools import cache
from pathlib import Path

ENGLISH = (
    "the order list shows each customer with a total and we keep state in one small store".split()
)
CHINESE = "订单 列表 显示 每位 客户 总额 状态 保存 本月 销售 报告 完成 🚀 ✅ 👩‍💻".split()
SCRIPT = [
    "  const {w} = await load(`/api/{w}`);",
    "  if ({w}.length < 2 && ready) return null;",
    "  .{w} {{ margin: 0 auto; padding: 1rem; color: #334155; }}",
    '  "{w}": "^1.4.0",',
    "  // {s}",
    "  set({w} => ({{ ...state, {w} }}));",
    "",
    '      <p className="{w}">{s}</p>',
]
JSX = [
    '    <div className="row"><b>{w}</b><i>{{a < b}}</i><br/></div>',
    "    <table><tbody><tr><td>{w}</td><td><Badge/></td></tr></tbody></table>",
    "    <button onClick={{() => go(<T,>(x))}}><span>{w}</span></button>",
]
ESCAPED = [html.escape(line, quote=False) for line in JSX]
COMPONENTS = [
    "[h3 {w}][p {s}]",
    '[row][col span:6][stat tt:{w} v:{n} trend:up][/col][col span:6][p v:muted "{s}"][/col][/row]',
    '[form][input n:name l:{w} ph:"{s}" req][btn tx:{w} v:primary clk:save][/form]',
    '[table stripe][thead cols:"{w},{w},#"][tbody][tr {w},{n},1][tr {w},"1,{n}",2][/tbody][/table]',
    "[list][item {s}][item {w}][/list]",
    "[callout t:info tt:{w}]{s}[/callout]",
    '[chart t:bar tt:{w} l:"Q1,Q2,Q3,Q4" d:"{n},24,18,30"]',
    "[tag tx:{w} t:success][progress v:42 l:{w}]",
]


class Author:
    def __init__(self, words):
        self.random, self.words = random.Random(7), words

    def sentence(self, length=8):
        return " ".join(self.random.choices(self.words, k=length))

    def lines(self, templates, count):
        return "\n".join(
            line.format(w=self.sentence(1), s=self.sentence(), n=self.random.randrange(100, 999))
            for line in self.random.choices(templates, k=count)
        )

    def reply(self, templates=SCRIPT, files=5, lines=30):
        actions = "".join(
            f'<boltAction type="file" filePath="src/part{n}.jsx">\n'
            f"export function part() {{\n{self.lines(templates, lines)}\n}}\n</boltAction>\n"
            for n in range(files)
        )
        return (
            f"{self.sentence(min(lines, 40))} `npm`.\n\n"
            f'<boltArtifact id="shop" title="Shop">\n{actions}'
            f'<boltAction type="shell">npm install</boltAction>\n</boltArtifact>\n{self.sentence()}'
        )

    def page(self, parts):
        return f"[card tt:{self.sentence(1)}]\n{self.lines(COMPONENTS, parts)}\n[/card]"

    def reasoning(self):
        call = json.dumps({"name": "search", "arguments": {"query": self.sentence()}})
        thought, answer = self.sentence(600), self.sentence(200)
        return f"<think>\n{thought}\n</think>\n{answer}\n<tool_call>{call}</tool_call>"


def _corpus():
    return Path(os.environ["TAGFEED_CORPUS"]) if os.environ.get("TAGFEED_CORPUS") else None


def _replies():
    if corpus := _corpus():
        return [path.read_text("utf-8") for path in sorted(corpus.glob("bolt/*.txt"))]
    return _many(ENGLISH, 6, Author.reply) + _many(CHINESE[:12], 5, Author.reply)


def _examples():
    if corpus := _corpus():
        lines = (corpus / "tokui.jsonl").read_text("utf-8").strip().split("\n")
        return [json.loads(line)["input"] for line in lines]
    return [a.lines(COMPONENTS, 1) for a in (Author(ENGLISH), Author(CHINESE)) for _ in range(430)]


def _many(words, count, write):
    author = Author(words)
    return [write(author) for _ in range(count)]


WORKLOADS = {
    "replies": _replies,
    # Many more of an SDK's chunks than these would not fit in the cache.
    "one reply": lambda: [min(_replies(), key=len)],
    "Chinese and emoji replies": lambda: _many(CHINESE, 10, Author.reply),
    "JSX replies": lambda: _many(ENGLISH, 10, lambda author: author.reply(JSX)),
    "escaped replies": lambda: _many(ENGLISH, 10, lambda author: author.reply(ESCAPED)),
    "40 kB replies": lambda: _many(ENGLISH, 6, lambda author: author.reply(files=10, lines=100)),
    "tiny replies": lambda: _many(ENGLISH, 3000, lambda author: author.reply(files=0, lines=3)),
    "10 MB file": lambda: [Author(ENGLISH).reply(files=1, lines=255_000)],
    "reasoning": lambda: _many(ENGLISH, 20, Author.reasoning),
    "examples": _examples,
    "prose in a card": lambda: _many(ENGLISH, 20, lambda a: f"[card]{a.sentence(800)}[/card]"),
    "English pages": lambda: _many(ENGLISH, 60, lambda author: author.page(12)),
    "Chinese and emoji pages": lambda: _many(CHINESE, 60, lambda author: author.page(12)),
}


@cache
def documents(workload):
    return WORKLOADS[workload]()


def fresh_chunks(workload, size):
    """Cut each document into new strings. A size of 0 leaves it whole."""
    copies = [(document + " ")[:-1] for document in documents(workload)]
    if not size:
        return [[copy] for copy in copies]
    return [[copy[start : start + size] for start in range(0, len(copy), size)] for copy in copies]
