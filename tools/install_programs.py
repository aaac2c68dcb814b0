"""Install the programs that the tests drive, where they are missing and apt can supply them."""

import os
import shutil
import subprocess
import sys

PACKAGES = {"chromium": "chromium", "soffice": "libreoffice-writer"}


def missing() -> list[str]:
    return [package for program, package in PACKAGES.items() if not shutil.which(program)]


def install(packages: list[str]) -> None:
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-oDPkg::Lock::Timeout=300"]
    if os.geteuid() != 0:
        if not shutil.which("sudo"):
            return
        print(f"installing {' and '.join(packages)} with sudo", file=sys.stderr)
        apt.insert(0, "sudo")
    for arguments in (["update"], ["install", "--yes", "--no-install-recommends", *packages]):
        subprocess.run([*apt, *arguments], stdout=subprocess.DEVNULL, check=False)


def main() -> None:
    if missing() and shutil.which("apt-get"):
        install(missing())
    if packages := missing():  # the rest of the setup is still of use, so this is no failure
        print(f"some tests will fail until you install {' and '.join(packages)}", file=sys.stderr)


if __name__ == "__main__":
    main()
