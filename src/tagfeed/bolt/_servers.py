"""Tells from a command, and from what it prints, that it is a server."""

import re
from collections.abc import Iterable

_PACKAGES = r"(?:npm|pnpm|yarn|bun)(?: (?:--prefix|--cwd|--dir|--filter|-C|-w) \S+| -\S+)*+"
_LAUNCHER = r"(?:npx|bunx|(?:pnpm|yarn)(?: exec| dlx)?|(?:uv|poetry) run|bundle exec)(?: -\S+)*"
_PROGRAMS = (
    rf"{_PACKAGES}(?: run)? (?:dev|start|serve|preview|develop|watch|storybook)"
    r"(?::(?!\S*(?:build|test|lint|migrat|seed|setup))\S+)?",
    r"vite(?: (?:dev|serve|preview))?(?= -|$)",
    r"(?:next|nuxt|nuxi|astro|remix|gatsby|expo|react-scripts|wrangler|netlify|vercel|fastapi"
    r"|deno task) (?:dev|develop|start|preview)",
    r"(?:ng|webpack|vue-cli-service|mkdocs|jekyll|hugo|rails|php artisan) server?",
    r"serve|servor|http-server|live-server|nodemon|webpack-dev-server|json-server",
    r"(?:python[\d.]* -m )?(?:http\.server|uvicorn|gunicorn|flask(?: \S+)*? run|streamlit run)",
    r"(?:python[\d.]* )?(?:\./)?manage\.py runserver|php -S",
)
_SERVER = re.compile(
    rf"(?:\w+=\S* )*(?:nohup |exec )?(?:{_LAUNCHER} )?(?:{'|'.join(_PROGRAMS)})(?:@\S+)?(?: |$)"
)
_LONGEST_SERVER = 1000
_ASKS_FOR_HELP = re.compile(r" --(?:help|version)\b")
# A quoted string or an escape, which hides what is in it; a joint; or syntax that we don't follow.
_SYNTAX = re.compile(
    r"""'[^']*+'|"(?:[^"\\]|\\.)*+"|\\.|[<>]&|&>|\$\{\w+\}|(?<!\S)(?P<comment>#[^\n]*+)"""
    r"""|(?P<joint>&&|[;\n])|(?P<other>[&(){}`'"]|<<|\|\|)""",
    re.DOTALL,
)
_KEYWORD = re.compile(r"(?:if|for|while|until|case|trap)\b")
_SETS_STATE = re.compile(r"(?:cd|pushd|popd|export|set|unset|source|\.|nvm|conda)(?: |$)|\w+=\S*$")
_ENTERS_A_FOLDER = re.compile(r"cd\s+(?!(?:\.\./?)++$|-$|\./?$|/home/project/?$)\S")
_MEANT_TO_END = re.compile(r"test|spec\b|e2e|build|install|lint|check|cypress|playwright|curl")

_COLOUR = re.compile(r"\x1b\[[0-9;?]*+[A-Za-z]")
_HOST = r"(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\])"
_URL = re.compile(rf"(https?)://{_HOST}((?::\d+)?(?:/[^\s)\"'<>]{{0,200}}+)?)(?=[\s)\"'>,]|\.\s)")
_PORT = re.compile(
    rf"(?i)(?:listening|running|serving|started)\b.{{0,30}}?(?:port:? |{_HOST}:| :)(\d{{2,5}})\D"
)
_ANNOUNCES = re.compile(r"(?i)listen|running|serv(?:er|ing)|started|ready|available|\blocal\b")
_NAMES_A_PORT = re.compile(r"(?i)(?::|port |', )\d{4,5}\b")
_IN_USE = re.compile(r"(?i)EADDRINUSE|already in use|(?:port|address)\b.{0,30} in use|\b10048\b")


def steps(command: str) -> list[str]:
    """Split a plain list of commands. Anything more intricate stays in one piece."""
    found, start = [], 0
    for match in _SYNTAX.finditer(command):
        if match["other"]:
            return [command]
        if match["joint"] or match["comment"]:
            found.append(command[start : match.start()].strip())
            start = match.end()
    found = [step for step in (*found, command[start:].strip()) if step]
    intricate = any(_KEYWORD.match(step) or step.endswith("|") for step in found)
    return [command] if intricate or not found else found


def split_server(command: str) -> tuple[str, str] | None:
    """If a command ends in a known server, return what must run first, and the server.

    `cd app && npm i && npm run dev` gives `cd app && npm i` and `cd app && npm run dev`.
    """
    *before, last = steps(command.strip().removesuffix("&").replace("\\\n", ""))
    if len(last) > _LONGEST_SERVER or _is_intricate(last) or _ASKS_FOR_HELP.search(last):
        return None
    if not _SERVER.match(" ".join(last.split())):
        return None
    state = [step for step in before if _SETS_STATE.match(step)]
    return " && ".join(before) if before != state else "", " && ".join([*state, last])


def ends_in_cd(command: str) -> bool:
    """Whether a command moves to a folder only for the sake of later commands."""
    last = steps(command)[-1]
    return bool(_ENTERS_A_FOLDER.match(last)) and not _is_intricate(last)


def _is_intricate(step: str) -> bool:
    return any(match["joint"] or match["other"] for match in _SYNTAX.finditer(step))


def may_serve(command: str) -> bool:
    """Whether a command could be a server. A test run may print an address too."""
    return not _MEANT_TO_END.search(steps(command)[-1])


def address(output: str) -> str:
    """Return the local URL that a server has announced, or nothing."""
    text = _COLOUR.sub("", output)
    if match := _URL.search(text):
        host = "localhost" if match[2] in ("0.0.0.0", "[::]") else match[2]
        return f"{match[1]}://{host}{match[3].rstrip('.,')}"
    match = _PORT.search(text)
    return f"http://localhost:{match[2]}" if match else ""


def says_it_serves(output: str) -> bool:
    """Whether an address was announced, and not just mentioned."""
    return any(_ANNOUNCES.search(line) and address(line + "\n") for line in output.split("\n"))


def in_the_way(urls: Iterable[str], command: str, output: str) -> set[str]:
    """Given how a command failed, return the URLs of the servers that may be to blame.

    An empty URL stands for servers that have not said where they listen.
    """
    if not _IN_USE.search(output):
        return set()
    numbers = set(re.findall(r"\d+", f"{command} {output}"))
    ports = {url: re.findall(r":(\d+)(?:/|$)", url) for url in urls}
    if named := {url for url, port in ports.items() if numbers.intersection(port)}:
        return named
    return {""} if _NAMES_A_PORT.search(output) else set(ports)
