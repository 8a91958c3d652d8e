"""Public meetings of other kinds than AMI's, read from bare clones at `CLONES/OWNER+NAME/repo`."""

import json
import re
import subprocess
from datetime import datetime
from pathlib import Path

from talks import Talk

IETF = "vcon-dev+ietf-meeting-vcons"
W3C = "w3c-ccg+meetings"
ICSI = "bearblog+CoreRank"
_W3C_LINE = re.compile(r"^\[([^]]+)\]\t<[Tt]ranscriber>\t([^:]+): *(.+)$", re.MULTILINE)


def talk_named(name: str, clones: Path) -> Talk:
    """`name` is a corpus and a meeting, such as `icsi/Bed002`."""
    corpus, meeting = name.split("/")
    rows = {"ietf": _ietf, "w3c": _w3c, "icsi": _icsi}[corpus](meeting, clones)
    return Talk(name, [{"conv": name, **row} for row in rows], {})


def _shown(clones: Path, clone: str, path: str) -> str:
    return subprocess.check_output(["git", "-C", clones / clone / "repo", "show", f"HEAD:{path}"], encoding="utf-8")


def _ietf(meeting: str, clones: Path) -> list[dict]:
    """Working groups' sessions, as Whisper heard them. No speaker is named."""
    analyses = json.loads(_shown(clones, IETF, f"ietf125/ietf125_{meeting}.vcon.json"))["analysis"]
    body = next(each["body"] for each in analyses if each.get("vendor") == "whisper")
    segments = (json.loads(body) if isinstance(body, str) else body)["segments"]
    return [{"t0": each["start"], "t1": each["end"], "spk": None, "text": each["text"].strip()} for each in segments]


def _w3c(meeting: str, clones: Path) -> list[dict]:
    """Calls as live captions had them, with many wrong words and almost no punctuation."""
    found = _W3C_LINE.findall(_shown(clones, W3C, f"{meeting}/irc.log"))
    times = [datetime.fromisoformat(stamp).timestamp() for stamp, _, _ in found]
    return [
        {"t0": time - times[0], "t1": time - times[0], "spk": speaker.replace("_", " "), "text": text}
        for time, (_, speaker, text) in zip(times, found, strict=True)
    ]


def _icsi(meeting: str, clones: Path) -> list[dict]:
    """A research group's weekly meetings, without the transcribers' markup."""
    rows = []
    for line in _shown(clones, ICSI, f"data/meeting/icsi/{meeting}.da").splitlines():
        _, start, end, speaker, *_, marked = line.split("\t")
        text = re.sub(r" (?=[,.?!]|'[a-z])", "", " ".join(re.sub(r'\{\w+\}|["_]', "", marked).split()))
        rows.append({"t0": float(start), "t1": float(end), "spk": speaker, "text": text.replace(" - ", "-")})
    return rows
