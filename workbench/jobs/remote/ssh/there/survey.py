"""A script that says which of the requirements in its arguments the Python that runs it does not meet."""

import json
import site
import sys
from importlib import metadata

try:
    from packaging.requirements import Requirement
except ImportError:  # An environment that has little but torch.
    from pip._vendor.packaging.requirements import Requirement  # type: ignore[assignment]


def version_of(name: str) -> str:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return ""


def is_met(wanted: Requirement) -> bool:
    if wanted.marker and not wanted.marker.evaluate():
        return True
    return bool(version := version_of(wanted.name)) and wanted.specifier.contains(version, prereleases=True)


if __name__ == "__main__":
    missing = [wanted.name for wanted in map(Requirement, sys.argv[1:]) if not is_met(wanted)]
    sites = [*([site.getusersitepackages()] if site.ENABLE_USER_SITE else []), *site.getsitepackages()]
    print(json.dumps([missing, version_of("torch"), sites]))
