"""Install the spaCy pipelines that are missing: with spaCy's own command, or from conda-forge."""

import importlib.util
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib.metadata import version
from pathlib import Path

from emendo.languages.pipelines import PIPELINES


def missing() -> list[str]:
    importlib.invalidate_caches()
    return [name for name in PIPELINES.values() if importlib.util.find_spec(name) is None]


def download(name: str) -> bool:
    command = [sys.executable, "-m", "spacy", "download", name]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def copy_from_conda_forge(names: list[str]) -> None:
    """The packages hold only data, so they can be copied into any environment."""
    series = ".".join(version("spacy").split(".")[:2])
    packages = [f"spacy-model-{name}={series}" for name in names]
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch, "pipelines")
        options = ["--quiet", "--yes", "--no-deps", "--channel", "conda-forge", "--prefix", prefix]
        subprocess.run(["micromamba", "create", *options, *packages], check=False)
        for name in names:
            for record in prefix.rglob(f"{name}-*.dist-info"):
                for folder in (record, record.with_name(name)):
                    target = Path(sysconfig.get_path("purelib"), folder.name)
                    shutil.copytree(folder, target, dirs_exist_ok=True)


def main() -> None:
    if not all(map(download, missing())) and shutil.which("micromamba"):
        copy_from_conda_forge(missing())
    if names := missing():
        sys.exit(f"cannot install {', '.join(names)}: see python -m spacy download {names[0]}")


if __name__ == "__main__":
    main()
