"""Print what users install, extras too, pinned to the lowest versions that setup.cfg allows."""

import configparser
import sys


def requirements() -> list[str]:
    config = configparser.ConfigParser()
    config.read("setup.cfg", "utf-8")
    lists = [config["options"]["install_requires"]]
    lists += [text for extra, text in config["options.extras_require"].items() if extra != "test"]
    return [line for text in lists for line in text.splitlines() if line]


def pinned(requirement: str) -> str:
    versions, separator, marker = requirement.partition(";")
    if ">=" not in versions:
        sys.exit(f"setup.cfg gives no lowest version in: {requirement}")
    return versions.replace(">=", "==") + separator + marker


if __name__ == "__main__":
    print("\n".join(map(pinned, requirements())))
