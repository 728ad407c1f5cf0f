"""What users would write without tagfeed, and what no parser could beat."""

from html.parser import HTMLParser

from tagfeed import Text

READY = [Text("text")]


class Stub:
    """The limit: it parses nothing, and returns an event that was made beforehand."""

    def feed(self, chunk):
        return READY

    def end(self):
        return []


class FindParser:
    """Splits a reply at bolt's tags with `str.find`. It reads no attributes and repairs nothing."""

    MARKS = ("<boltA", "</boltA")

    def __init__(self):
        self.held = ""

    def feed(self, chunk):
        text, events, start, search = self.held + chunk, [], 0, 0
        while (at := text.find("<", search)) >= 0:
            ahead = text[at : at + 7]
            end = text.find(">", at) if ahead.startswith(self.MARKS) else None
            if end == -1 or (end is None and any(m.startswith(ahead) for m in self.MARKS)):
                break
            if end is not None:
                events += [("text", text[start:at]), ("tag", text[at : end + 1])]
                start = end + 1
            search = max(start, at + 1)
        else:
            at = len(text)
        self.held = text[at:]
        if at > start:
            events.append(("text", text[start:at]))
        return events

    def end(self):
        return [("text", self.held)]


class StandardParser(HTMLParser):
    """`html.parser`, collecting events. It takes the JSX in a file for tags."""

    def __init__(self):
        super().__init__(convert_charrefs=False)
        self.events = []

    def handle_starttag(self, tag, attrs):
        self.events.append(("open", tag, attrs))

    def handle_endtag(self, tag):
        self.events.append(("close", tag))

    def handle_data(self, data):
        self.events.append(("text", data))

    end = HTMLParser.close
