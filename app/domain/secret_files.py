"""Whether a file is a secret, by its name or by what it holds.

Unlike a clipboard item, a file is not a secret in case of doubt: a run needs the project's source to do its work.
"""

import codecs
import re
from itertools import pairwise

# How much of a file's beginning is judged.
HEAD_BYTES = 128 * 1024

_SECRET_NAME = re.compile(
    r"""(?:^|/)(?:
        \.env(?:[._-][^/]*)? | [^/]+\.env(?:\.[^/]+)? | \.(?:envrc|dev\.vars|renviron|secrets?)(?:\.[^/]+)?
      | id_(?:rsa|dsa|ecdsa|ed25519)[^/]* | [^/]+_(?:rsa|dsa|ecdsa|ed25519) | ssh_host_\w+_key
      | [^/]+\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|ovpn|secrets?|kubeconfig|publishsettings)
      | \.(?:npmrc|pypirc|netrc|pgpass|my\.cnf|s3cfg|boto|htpasswd|git-credentials|dockercfg|terraformrc)
      | \.vault[_-](?:token|pass(?:word)?)(?:\.txt)? | _netrc | kubeconfig | wallet\.dat | local\.settings\.json
      | (?:[^/]*[._-])?(?:credentials?|secrets?)(?:\.[\w-]+)?\.(?:json|ya?ml|toml|ini|cfg|conf|csv|properties|xml)
      | \.?(?:[^/]*[._-])?(?:credentials?|secrets?|passwords|token|api[_-]?keys?)\.txt | \.(?:token|credentials)
      | credentials | (?:client_secret|service[_-]?account)[^/]*\.json | (?:auth|token)\.json | token\.pickle
      | [^/]*\.tfstate(?:\.[^/]+)? | [^/]+\.tfvars(?:\.json)? | (?:key|keystore|signing)\.properties
      | \.(?:ssh|aws|gnupg|kube|secrets)/.+ | \.docker/config\.json
    )(?:~|\.(?:bak|backup|old|orig|save|swp))?$""",
    re.VERBOSE | re.DOTALL,
)
_EXAMPLE_NAME = re.compile(r"(?:^|[._-])(?:examples?|samples?|templates?|tmpl|tpl|dist|defaults|schema|j2)(?:[._-]|$)")
# `env.d.ts` and `.env.js` are programs that read secrets, and the rest is meant to be public.
_SOURCE_NAME = re.compile(r"\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|php|md|rst|html|pub)$")
_SETTINGS_NAME = re.compile(
    r"(?:^\.?[^.]*|\.(?:json|ya?ml|toml|ini|cfg|conf|cnf|config|properties|txt|vars|local|sh|bash|zsh|fish))"
    r"(?:~|\.(?:bak|backup|old|orig))?$"
)
_PUBLIC_BLOCK = re.compile(r"-----BEGIN [A-Z ]*(?:CERTIFICATE|PUBLIC KEY|PARAMETERS|CRL)")

# Each begins with fixed text, which is searched for many times faster than a choice between them.
_PRIVATE_KEYS = [
    re.compile(pattern)
    for pattern in (
        r"PRIVATE KEY(?: BLOCK)?-----(?:[\s\"',+]|\\[rn]|[\w-]+: [^\n\\]*){1,40}?[A-Za-z0-9+/]{40}",
        r"PuTTY-User-Key-File-\d: ",
        r"AGE-SECRET-KEY-1[A-Z0-9]{50}",
        r"client-key-data: *[A-Za-z0-9+/]{40}",
        r'"terraform_version": *"[^"]*",\s*"serial"',
    )
]
_TOKENS = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        r"sk-(?<![\w-]sk-)(?:ant-|proj-|svcacct-|or-v1-)?([\w-]{32,})",
        r"k_live_([A-Za-z0-9]{20,})",
        r"whsec_([A-Za-z0-9+/]{24,})",
        r"gh[pousr]_([A-Za-z0-9]{36})",
        r"github_pat_(\w{40,})",
        r"glpat-([\w-]{20,})",
        r"gsk_([A-Za-z0-9]{40,})",
        r"xox[abprs]-\d+-([A-Za-z0-9-]{20,})",
        r"hooks\.slack\.com/services/\w+/\w+/(\w{20,})",
        r"hf_([A-Za-z0-9]{34})\b",
        r"npm_([A-Za-z0-9]{36})\b",
        r"pypi-AgE([\w-]{50,})",
        r"AKIA(?<![\w+/]AKIA)([A-Z2-7]{16})(?![\w+/])",
        r"GOCSPX-([\w-]{24,})",
        r"SG\.[\w-]{22}\.([\w-]{43})",
    )
]
_LABEL = r"pass(?:word|wd|phrase)|_pass|_pwd|secret|token|(?:api|access|private|secret|account|auth|app|master)[_-]?key"
_LABELLED = re.compile(rf"(?:{_LABEL})(?:_base)?[\"']? {{0,20}}[=:] {{0,20}}[\"']?([^\s\"',;]{{6,200}})", re.IGNORECASE)
_VARIABLE = re.compile(r"(?:export +)?([A-Za-z_]\w*)=(.*)")
_SECRET_VARIABLE = re.compile(rf"(?:{_LABEL})(?:_base)?$", re.IGNORECASE)
_PASSWORD_IN_ADDRESS = re.compile(r"://[^\s/:@]{0,100}:([^\s/@]{6,200})@")
_PLACEHOLDER = re.compile(
    r"^[$<%{\[(/~.`*]|[$%]\{|\{\{|\(|^(?:true|false|none|null|\d{1,5})$|^https?://"
    r"|example|sample|change.?(?:me|this)|your|placeholder|dummy|fake|test|todo|replace|redacted|x{4}|\.{3}|123456|abcdef",
    re.IGNORECASE,
)


def is_secret_file(path: str, head: bytes) -> bool:
    """`path` is relative to the project, with "/" between its names. `head` is the file's first `HEAD_BYTES`."""
    name = path.rpartition("/")[2].lower()
    text = _text(head)
    if has_secret_name(path):
        is_certificate = _PUBLIC_BLOCK.search(text) and "PRIVATE" not in text and len(head) < HEAD_BYTES
        return not (name.endswith((".pem", ".key")) and is_certificate)
    if _holds_key(text):
        return True
    if _EXAMPLE_NAME.search(name) or _SOURCE_NAME.search(name):
        return False
    return _sets_secret_variable(text) or bool(_SETTINGS_NAME.search(name) and _holds_password(text))


def has_secret_name(path: str) -> bool:
    """For a file that is not to be opened at all. Examples and templates, such as `.env.example`, have none."""
    name = path.rpartition("/")[2].lower()
    return bool(_SECRET_NAME.search(path.lower())) and not (_EXAMPLE_NAME.search(name) or _SOURCE_NAME.search(name))


def _text(head: bytes) -> str:
    # PowerShell's ">" writes UTF-16.
    is_wide = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = head.decode("utf-16" if is_wide else "utf-8-sig", errors="replace")
    return "" if "\0" in text else text


def _holds_key(text: str) -> bool:
    """A private key, or a token in the form that a well-known service gives out. These count in any file."""
    if any(pattern.search(text) for pattern in _PRIVATE_KEYS):
        return True
    tokens = (found[1] for pattern in _TOKENS for found in pattern.finditer(text))
    return any(_is_jumbled(token) or (token.isupper() and not _PLACEHOLDER.search(token)) for token in tokens)


def _sets_secret_variable(text: str) -> bool:
    """An environment file under another name: nothing but variables, one of which is a secret with a value."""
    has_secret = False
    for line in map(str.strip, text.split("\n")):
        if not line or line.startswith("#"):
            continue
        if not (variable := _VARIABLE.fullmatch(line)):
            return False
        value = variable[2].strip("\"' ")
        if _SECRET_VARIABLE.search(variable[1]) and len(value) >= 6 and not _PLACEHOLDER.search(value):
            has_secret = True
    return has_secret


def _holds_password(text: str) -> bool:
    """In a file of settings, a word such as `postgres` is a default for development and not a secret."""
    values = (found[1] for pattern in (_LABELLED, _PASSWORD_IN_ADDRESS) for found in pattern.finditer(text))
    return any(value.isascii() and _is_jumbled(value) and re.search(r"\d", value) for value in values)


def _is_jumbled(value: str) -> bool:
    """Whether it goes between digits, small letters and capitals more often than names do."""
    pairs = [(a, b) for a, b in pairwise(value) if a.isalnum() and b.isalnum()]
    changes = sum(a.isdigit() != b.isdigit() or (a.islower() and b.isupper()) for a, b in pairs)
    return changes >= max(2, len(value) / 6) and not _PLACEHOLDER.search(value)
