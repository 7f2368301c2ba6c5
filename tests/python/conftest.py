import os
import subprocess
import sys
from pathlib import Path

import pytest


def run_python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, timeout=120, check=False, **options)


@pytest.fixture(scope="session")
def python():
    """Runs a new interpreter."""
    return run_python


@pytest.fixture(scope="session")
def command():
    """Runs `myriad`, which must succeed."""

    def run(*arguments):
        process = run_python("-m", "myriad", *arguments)
        assert process.returncode == 0, process.stderr

    return run


@pytest.fixture(scope="session")
def checkout():
    return Path(__file__).parents[2]


@pytest.fixture(scope="session")
def data():
    folder = os.environ.get("MYRIAD_DATA")
    if not folder or not os.path.isdir(folder):
        pytest.skip("MYRIAD_DATA names no folder of real recordings")
    return Path(folder)


@pytest.fixture(scope="session")
def robot(command, tmp_path_factory):
    folder = tmp_path_factory.mktemp("robot")
    command("simulate", "localize", "--out", folder, "--duration", "10")
    return folder


@pytest.fixture(scope="session")
def studio(command, tmp_path_factory):
    folder = tmp_path_factory.mktemp("studio")
    flags = "--width 320 --height 240 --fps 15 --last-frame 40 --masks --keypoints"
    command("simulate", "track", "--out", folder, *flags.split())
    return folder
