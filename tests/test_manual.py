"""Runs the manual's examples, page by page, and follows its links."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import hmm_tui
from hmm_tui.support import limits

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("models/*.md")])
BLOCK = re.compile(r"^```(console|python|toml)(?: (\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def text_of(page):
    return page.read_text(encoding="utf-8")


def spelt(limit):
    return f"{limit:,}" if isinstance(limit, int) else f"{limit:.0e}".replace("+", "")


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.skipif(not shutil.which("bash"), reason="the examples are for a POSIX shell")
@pytest.mark.parametrize("page", [p for p in PAGES if BLOCK.search(text_of(p))], ids=name_of)
def test_examples_run_and_print_what_they_show(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "samples", tmp_path / "samples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    variables = {}
    for language, file_name, code in BLOCK.findall(text_of(page)):
        if language == "python":
            exec(code, variables)
        elif language == "toml":
            path = Path(file_name or "example.toml")
            path.write_text(code, encoding="utf-8")
            if code.startswith("format"):
                assert hmm_tui.load(path).labels
        else:
            for command, shown in COMMAND.findall(code):
                done = subprocess.run(
                    ["bash", "-o", "pipefail", "-c", command], capture_output=True, encoding="utf-8"
                )
                assert done.returncode == ("Error: " in shown), f"{command}\n{done.stderr}"
                printed = " ".join((done.stderr + done.stdout).split())
                for piece in re.split("[\n…]", shown):
                    assert " ".join(piece.split()) in printed, command


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            titles = re.findall(r"^#+ (.*)", text_of(linked).lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles]


def test_the_manual_states_every_limit_and_python_name():
    stated, names = text_of(ROOT / "docs/limits.md"), text_of(ROOT / "docs/python.md")
    missing = [n for n, v in vars(limits).items() if n[:4] == "MAX_" and spelt(v) not in stated]
    missing += [name for name in hmm_tui.__all__ if not re.search(rf"[`.]{name}\b", names)]
    assert missing == []
