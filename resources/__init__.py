"""Files that ship with the product."""

from pathlib import Path

CHECK_SCRIPT = Path(__file__).parent / "check.sh"
NOTES = Path(__file__).parent / "notes"
PLACING = Path(__file__).parent / "placing"
PUZZLES = Path(__file__).parent / "puzzles.json"
SKILLS = Path(__file__).parent / "skills"
WORKFLOWS = Path(__file__).parent / "workflows.json"


def prompt(name: str) -> str:
    return (Path(__file__).parent / "prompts" / f"{name}.md").read_text("utf-8")
