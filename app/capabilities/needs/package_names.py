"""Only a name in a registry, with a version, is a package. An address, a path or an option never is."""

import re

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from autoclawd.app.domain.skill_packages import Ecosystem, SkillPackage

_NODE_NAME = r"(?:@[a-z0-9][\w.-]{0,100}/)?[a-z0-9][\w.-]{0,100}"
_NODE_RANGE = r"[\d^~<>=*][\w.^~<>=*| +-]{0,60}|latest|next"
# Installers take these for files.
_FILE_ENDINGS = (".whl", ".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".txt", ".toml")

# The packages of well-known modules. Any other module is guessed to have a package of its own name.
PACKAGE_OF_MODULE = {
    **{
        name: name
        for name in """anthropic defusedxml httpx imageio jinja2 lxml markitdown matplotlib numpy openai openpyxl pandas
        pdf2image pdfplumber playwright plotly pydantic pypdf pypdfium2 pytesseract reportlab requests scipy seaborn
        xlsxwriter""".split()
    },
    "attr": "attrs",
    "Bio": "biopython",
    "bs4": "beautifulsoup4",
    "Crypto": "pycryptodome",
    "cv2": "opencv-python-headless",
    "dateutil": "python-dateutil",
    "dns": "dnspython",
    "docx": "python-docx",
    "dotenv": "python-dotenv",
    "fitz": "pymupdf",
    "fpdf": "fpdf2",
    "frontmatter": "python-frontmatter",
    "git": "gitpython",
    "github": "pygithub",
    "google.auth": "google-auth",
    "google.genai": "google-genai",
    "google.generativeai": "google-generativeai",
    "google.oauth2": "google-auth",
    "google.protobuf": "protobuf",
    "googleapiclient": "google-api-python-client",
    "jwt": "pyjwt",
    "magic": "python-magic",
    "OpenSSL": "pyopenssl",
    "pdfminer": "pdfminer-six",
    "PIL": "pillow",
    "pptx": "python-pptx",
    "psycopg2": "psycopg2-binary",
    "serial": "pyserial",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "slugify": "python-slugify",
    "telegram": "python-telegram-bot",
    "websocket": "websocket-client",
    "whisper": "openai-whisper",
    "yaml": "pyyaml",
}


def python_package(text: str, source: str) -> SkillPackage | None:
    """None too if it is meant for another system."""
    try:
        parsed = Requirement(text[:300])
        if (
            parsed.url
            or parsed.name.lower().endswith(_FILE_ENDINGS)
            or (parsed.marker and not parsed.marker.evaluate())
        ):
            return None
    except (InvalidRequirement, ValueError, KeyError):
        return None
    extras = f"[{','.join(sorted(parsed.extras))}]" if parsed.extras else ""
    version = f"{extras}{parsed.specifier}"
    if not re.fullmatch(r"[\w.,*+!~<>=\[\]-]*", version) or version.lower().endswith(_FILE_ENDINGS):
        return None
    return SkillPackage(ecosystem=Ecosystem.PYTHON, name=canonicalize_name(parsed.name), version=version, source=source)


def node_package(text: str, source: str) -> SkillPackage | None:
    """As in "docx" and "@mozilla/readability@^0.6.0"."""
    found = re.fullmatch(rf"({_NODE_NAME})(?:@({_NODE_RANGE}))?", text, re.ASCII)
    if not found or text.lower().endswith(_FILE_ENDINGS):
        return None
    return SkillPackage(ecosystem=Ecosystem.NODE, name=found[1], version=found[2] or "", source=source)
