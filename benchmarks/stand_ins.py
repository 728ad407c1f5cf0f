"""Measures both errors of the stand-in rule on the histories of git repositories.

    python benchmarks/stand_ins.py REPOSITORY...

Each sampled change to a text file is sent as a whole file, which should be written. Then some lines
that it left alone are replaced by a note. That should be refused, both over the committed file and
over the one before it, where the note comes with a real edit.
"""

import argparse
import difflib
import random
import re
import subprocess
from collections import Counter
from pathlib import Path

from tagfeed.bolt._changes import changes
from tagfeed.bolt._model import Action, ActionError

LARGEST = 100_000
SYNTAXES = {
    "js jsx ts tsx mjs cjs go rs c h cpp java kt cs swift php scss less": ["// {}", "/* {} */"],
    "py rb sh yml yaml toml cfg ini properties": ["# {}"],
    "html vue svelte xml svg erb": ["<!-- {} -->"],
    "md mdx rst txt": ["<!-- {} -->", "[{}]", "({})", "*{}*"],
    "css": ["/* {} */"],
    "sql lua": ["-- {}"],
    "json": ["// {}", '"_comment": "{}",'],
}
COMMENTS = {f".{ending}": forms for key, forms in SYNTAXES.items() for ending in key.split()}


def real_edits(repository, count):
    """Yield (path, old, new) for a fixed random sample of the changes to text files."""
    git = ["git", "-C", repository]
    log = [*git, "log", "--no-merges", "--no-renames", "--raw", "--no-abbrev", "--format="]
    listing = subprocess.check_output(log, text=True, errors="replace")
    found = sorted(set(re.findall(r"(?m)^:100\d+ 100\d+ (\w+) (\w+) M\t(.*)", listing)))
    random.Random(0).shuffle(found)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*git, "cat-file", "--batch"], **pipes) as blobs:
        for old, new, path in found:
            texts = [blob_text(blobs, old), blob_text(blobs, new)]
            if all(text is not None for text in texts) and old != new:
                yield path, *texts
                if not (count := count - 1):
                    return


def blob_text(blobs, name):
    blobs.stdin.write(f"{name}\n".encode())
    blobs.stdin.flush()
    size = blobs.stdout.readline().split()[-1]
    if size == b"missing":
        return None
    data = blobs.stdout.read(int(size) + 1)[:-1]
    try:
        return data.decode() if len(data) <= LARGEST and b"\0" not in data else None
    except UnicodeDecodeError:
        return None


def depth(line):
    return len(line) - len(line.lstrip())


def cuts(shape, lines, same, rng):
    """Return the runs to leave out, given the runs of lines that the commit left as they were."""
    start, end = rng.choice(same)
    if shape == "a run":
        first = rng.randrange(start, end)
        return [(first, min(end, first + rng.choice([3, 5, 10, 30, 100])))]
    if shape == "the start":
        return [(0, rng.randint(1, same[0][1]))] if same[0][0] == 0 else []
    if shape == "the end":
        return [(rng.randrange(*same[-1]), len(lines))] if same[-1][1] == len(lines) else []
    if shape == "all but the changes":
        margin = rng.choice([0, 1, 3])
        return [(first + margin, last - margin) for first, last in same]
    if shape == "the whole file":
        return [(0, len(lines))]
    openers = [row for row in range(start, end) if lines[row].rstrip().endswith(tuple("{[:>"))]
    if not openers:
        return []
    row = rng.choice(openers)
    outside = (
        each
        for each in range(row + 1, end)
        if lines[each].strip() and depth(lines[each]) <= depth(lines[row])
    )
    return [(row + 1, next(outside, row + 1))]


SHAPES = [
    "a run",
    "the start",
    "the end",
    "all but the changes",
    "a block's body",
    "a block on one line",
    "the whole file",
]


def abridged(path, old, new, notes, rng):
    """Return a shape and `new` abridged in it, or None. A cut has two or more lines of words."""
    forms = COMMENTS.get(Path(path).suffix)
    lines = new.splitlines()
    if not forms or len(lines) > 1500:
        return None
    blocks = difflib.SequenceMatcher(None, old.splitlines(), lines).get_matching_blocks()
    same = [(block.b, block.b + block.size) for block in blocks if block.size >= 3]
    shape = rng.choices(SHAPES, [4, 2, 3, 3, 5, 5, 1])[0]
    runs = [
        (start, end)
        for start, end in (cuts(shape, lines, same, rng) if same else [])
        if sum(bool(re.search(r"\w", line)) for line in lines[start:end]) >= 2
    ]
    wordings, form = rng.sample(notes, rng.choice([1, 4])), rng.choice(forms)
    if rng.random() < 0.1 and Path(path).suffix not in (".md", ".mdx", ".rst", ".txt"):
        form = rng.choice(["{}", "[{}]", "({})"])
    for start, end in reversed(runs):
        names = re.findall(r"[A-Za-z]\w{3,}", " ".join(lines[start:end])) or ["main"]
        name, other = rng.choices(names, k=2)
        note = rng.choice(wordings).format(name=name, other=other, count=end - start)
        if shape == "a block on one line":
            inline = "/* {} */" if "//" in forms[0] else forms[0]
            closes = not inline.endswith("{}") and end < len(lines)
            closer = " " + lines[end].strip() if closes else ""
            opener = lines[start - 1].rstrip()
            lines[start - 1 : end + closes] = [
                f"{opener} {inline.format(note.replace('|', ' '))}{closer}"
            ]
        else:
            first = next(line for line in lines[start:end] if line.strip())
            lines[start:end] = [first[: depth(first)] + form.format(n) for n in note.split("|")]
    return (shape, "\n".join(lines) + "\n") if runs else None


def refusal(path, old, new):
    try:
        changes(Action("file", path, new), {path: old.encode()}.get)
    except ActionError as error:
        return str(error)
    return None


def read_notes(name):
    text = Path(__file__).with_name("stand_in_notes.txt").read_text("utf-8")
    return text.partition(f"[{name}]\n")[2].partition("\n\n")[0].splitlines()


def show(title, path, old, new):
    lines = list(difflib.unified_diff(old.splitlines(), new.splitlines(), n=2, lineterm=""))
    print(f"\n=== {title}: {path}", *lines[2:60], sep="\n")


def share(part, whole):
    return f"{part:,} of {whole:,} ({part / max(whole, 1):.2%})"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("repositories", nargs="+")
    parser.add_argument("--edits", type=int, default=2000, help="the most to take from each")
    parser.add_argument("--notes", choices=["held-out", "tuning"], default="held-out")
    parser.add_argument("--show", action="store_true", help="print each error")
    options = parser.parse_args()
    notes = read_notes(options.notes)
    tried, written = Counter(), Counter()
    edits = refused = written_alone = 0
    for repository in options.repositories:
        rng = random.Random(0)
        outcomes = []
        for path, old, new in real_edits(repository, options.edits):
            outcomes.append(reason := refusal(path, old, new))
            if reason and options.show:
                show(reason, path, old, new)
            if not reason and (sample := abridged(path, old, new, notes, rng)):
                tried[sample[0]] += 1
                written_alone += not refusal(path, new, sample[1])
                if not refusal(path, old, sample[1]):
                    written[sample[0]] += 1
                    if options.show:
                        show("written", path, old, sample[1])
        wrong = len(outcomes) - outcomes.count(None)
        edits, refused = edits + len(outcomes), refused + wrong
        print(f"{repository}: refused {share(wrong, len(outcomes))}")
    for shape in SHAPES:
        print(f"{shape}: wrote {share(written[shape], tried[shape])}")
    print(f"Real edits refused: {share(refused, edits)}")
    print(f"Abridged files written: {share(written_alone, tried.total())}")
    print(f"Abridged and edited files written: {share(written.total(), tried.total())}")


if __name__ == "__main__":
    main()
