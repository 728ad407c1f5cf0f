"""Knows the files and the strings that are not to be sent to a model."""

import re
from collections import defaultdict

from tagfeed.bolt._model import ActionError

_SECRET_FILE = re.compile(
    r"""(?:^|/)(?:
        (?:[^/]*\.)?env(?:rc)?(?:[._-](?!(?:d\.)?[cm]?[jt]sx?$|py$|go$|rs$|rb$|php$)[^/]*)?
        (?<!/env)(?<!^env)
      | \.dev\.vars[^/]* | \.flaskenv | [._]netrc | \.(?:npm|yarn|pypi)rc(?:\.yml)?
      | \.pgpass | \.my\.cnf | \.htpasswd | \.git-credentials | \.s3cfg | \.vault-token | kubeconfig
      | \.[^/]*_history | wp-config\.php | local\.settings\.json | auth\.json
      | \.?token(?:\.json|\.txt)?
      | id_(?:rsa|dsa|ecdsa|ed25519)[^/]*
      | [^/]*\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|gpg|tfstate|tfvars|tfvars\.json)
      | (?:[^/]*[._-])?(?:secrets?|credentials?|service[_-]?account|adminsdk|passwords
        |api[_-]?keys?)
        (?:(?:[._-][^/]*|key)?\.(?:json|ya?ml|toml|ini|txt|cfg|conf|xml|csv|properties))?
      | \.(?:ssh|aws|gnupg|kube|docker|azure|secrets?)/.*
      | secrets?/(?:[^/.]*|[^/]*\.(?:txt|json|ya?ml))
    )$""",
    re.IGNORECASE | re.VERBOSE,
)
_COPY = re.compile(r"(?:~| copy(?: \d+)?| \(\d+\)|\.(?:bak|backup|old|orig|save|swp))$")
_TEMPLATE = re.compile(r"[._-](?:example|sample|template|dist)$", re.IGNORECASE)
# A group, where there is one, is the secret, and the rest is how it was known.
_SECRET = re.compile(
    r"""-----BEGIN[ A-Z]{0,20}PRIVATE\ KEY[ A-Z]{0,9}-----((?:[\w+/=\s\\:,"'.]|-(?!----)){40,}+)
      | \b(?:[sr]k[-_](?=[\w-]{0,60}\d)|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|whsec_|AIza
            |sb_secret_|sbp_|SG\.[\w-]{22}\.|(?:hf|npm|gsk)_(?=[A-Za-z\d]{30}))([\w-]{20,}+)
      | \b(?:AKIA|ASIA)([A-Z\d]{16})\b
      | \beyJ[\w-]{10,200}+\.(eyJ[\w-]{10,}+\.[\w-]{20,}+)
      | ://[^\s:/@]{0,64}+:(?![$<{%])([^\s/@]{3,128}+)@
      | (?i:secret|token|passw(?:or)?d|(?:api|access|private)[_-]?key)\w{0,20}+["']?\ *+[:=]\ *+
        ["']?(?=[\w+/=-]{0,40}\d)(?=[\w+/=-]{0,40}[A-Za-z])([\w+/=-]{20,}+)(?![.(])
      | (?i:passw(?:or)?d|secret)["']?\ *+[:=]\ *+["'](?![$<{%]|(?i:password)\b)
        ([!#-&(-~]{3,128}+)["']
      | (?:PASSW(?:OR)?D|SECRET|;\ ?Password)(?::\ |=)([\w!@\#%^&*+/-]{3,128}+)(?![.(\[,])
      | (?i:passw(?:or)?d):\ (?=[\w-]{0,40}[\d!@\#])([\w!@\#%^&*+/-]{3,128}+)(?=\r?\n|\Z)
    """,
    re.VERBOSE,
)
_VARIABLE = re.compile(r"^(?:export )?([\w.]++) *+=(?! *+\r?$)", re.MULTILINE)
REDACTED = "[secret withheld]"


def is_secret(path: str) -> bool:
    """Say whether a file is of a kind that exists to hold secrets."""
    path = _COPY.sub("", path.strip().replace("\\", "/").replace("#", ""))
    return bool(_SECRET_FILE.search(path)) and not _TEMPLATE.search(path)


def check_move(path: str, to: str) -> None:
    """Refuse to give a secret file a name under which a model would be shown it."""
    if is_secret(path) and not is_secret(to):
        raise ActionError(f"refused: the file may hold secrets, and the name {to!r} hides that")


def redacted(text: str) -> str:
    """Return a text with a mark in place of each key, token or password that has a known shape."""
    return _SECRET.sub(_marked, text)


def unredacted(lines: list[str], old: str) -> list[str]:
    """Give back its secret to each line that a model repeats as `redacted` showed it."""
    if not any(REDACTED in line for line in lines):
        return lines
    originals = defaultdict(set)
    for line in map(str.strip, old.split("\n")):
        originals[redacted(line)].add(line)
    known = {shown: same.pop() for shown, same in originals.items() if len(same) == 1}
    return [line.replace(line.strip(), known.get(line.strip(), line.strip())) for line in lines]


def dropped_names(old: str, new: str) -> list[str]:
    """Return the variables that a file such as `.env` sets, and that its new text does not."""
    return sorted(set(_VARIABLE.findall(old)) - set(_VARIABLE.findall(new)))


def _marked(found: re.Match[str]) -> str:
    start, end = found.span(found.lastindex or 0)
    return found.string[found.start() : start] + REDACTED + found.string[end : found.end()]
