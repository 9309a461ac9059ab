"""Writes the generated parts of the package. With `--check` it writes nothing, and fails if one is stale.

It needs ruff, and no build.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import blocking
import values

ROOT = Path(__file__).resolve().parents[2]
PACKAGE = ROOT / "bindings-python/tenure"
SCHEMA = ROOT / "host-rust/bridge/schema.json"


def files() -> Iterator[tuple[Path, Path, str]]:
    """Each file's path, its source and its text."""
    schema = json.loads(SCHEMA.read_text())
    # An app's hook is only ever given the workspaces that are its own to prepare.
    schema["outputs"]["Workspace"]["properties"].pop("preparer", None)
    schema["outputs"].pop("Preparer", None)
    # Only the build for browsers gives these.
    del schema["outputs"]["SessionView"]
    yield PACKAGE / "types.py", SCHEMA, values.outputs(schema["outputs"])
    yield PACKAGE / "inputs.py", SCHEMA, values.inputs(schema["inputs"])
    yield PACKAGE / "errors.py", SCHEMA, values.errors(schema["codes"])
    for source in sorted((PACKAGE / "aio").glob("_*.py*")):
        if source.stem not in ("__init__", "_io"):
            yield PACKAGE / "_blocking" / source.name, source, blocking.rewrite(source.read_text())


def formatted(path: Path, text: str) -> str:
    for step in (["format"], ["check", "--select", "I,F401,RUF022", "--fix-only"], ["format"]):
        command = [sys.executable, "-m", "ruff", *step, "--quiet", "--stdin-filename", str(path)]
        text = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True, cwd=ROOT).stdout
    return text


def main() -> int:
    stale = False
    for path, source, body in files():
        text = formatted(path, f"# Generated from {source.relative_to(ROOT)} by scripts/generate.py.\n{body}")
        if "--check" not in sys.argv:
            path.write_text(text)
        elif not path.exists() or path.read_text() != text:
            print(f"{path.relative_to(ROOT)} is stale; run bindings-python/scripts/generate.py", file=sys.stderr)
            stale = True
    return int(stale)


if __name__ == "__main__":
    sys.exit(main())
