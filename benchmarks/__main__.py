"""Runs hmm-tui and its peers on the same work, checks that they agree, and prints the ratios."""

import argparse
import os
import platform
import tempfile
from importlib import import_module

GROUPS = (
    "accuracy",
    "algorithms",
    "learning",
    "tagging",
    "speech",
    "processes",
    "keys",
    "others",
    "scale",
    "profiles",
    "genes",
)

parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument("groups", nargs="*", help=f"any of {', '.join(GROUPS)}; by default all")
groups = parser.parse_args().groups or GROUPS
if unknown := set(groups) - set(GROUPS):
    parser.error(f"no such group: {', '.join(unknown)}")
if "HMM_TUI_DATA" not in os.environ:
    parser.error("set HMM_TUI_DATA to the folder of public data sets (see docs/development.md)")

# One core against one core. The libraries read these as they are imported.
for variable in ("HMM_TUI_THREADS", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[variable] = "1"

print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
with tempfile.TemporaryDirectory() as home:
    os.environ["HMM_TUI_HOME"] = home
    for group in groups:
        import_module(f"benchmarks.{group}").run()
