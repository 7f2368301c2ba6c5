"""Runs the examples of docs/install.md in a fresh folder, on what is committed."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
NO_OPENCV = "-DCMAKE_IGNORE_PATH=/usr/include/opencv4"


def examples(language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs/install.md").read_text(), re.DOTALL | re.MULTILINE)


class Home:
    """A new user's home folder."""

    def __init__(self, path):
        self.path = path
        url = path / "remote.git"
        subprocess.run(["git", "init", "--quiet", "--bare", "--initial-branch=main", url], check=True)
        subprocess.run(["git", "config", "receive.shallowUpdate", "true"], cwd=url, check=True)
        subprocess.run(["git", "push", "--quiet", url, "HEAD:refs/heads/main"], cwd=ROOT, check=True)
        self.variables = os.environ | {
            "MYRIAD_URL": url.as_uri(),
            "CMAKE_PREFIX_PATH": str(path / ".local"),
            "TMPDIR": str(path),
            "CCACHE_BASEDIR": str(path),
        }

    def run(self, script, folder=".", status=0):
        # HOME itself stays, for the sake of pip's and the compiler cache's settings.
        script = script.replace("~", str(self.path))
        done = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", script],
            cwd=self.path / folder,
            env=self.variables,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
        assert done.returncode == status, done.stdout
        return done.stdout

    def build(self, folder, flags=""):
        self.run(f"cmake -B build {flags} && cmake --build build --parallel $(nproc)", folder)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("home"))
    assert "Back ends: cpu" in home.run(examples("sh")[0])
    shutil.rmtree(home.path / "myriad")  # Nothing installed may lean on the checkout.
    home.run("~/.local/bin/myriad simulate localize --out drive")
    home.run("~/.local/bin/myriad localize --map drive/map.yaml --log drive/log.clf --out found")
    yield home
    shutil.rmtree(home.path)


def own_model(home, name):
    return Path(shutil.copytree(ROOT / "examples/own_model", home.path / name))


def follower(home, name):
    folder = home.path / name
    folder.mkdir()
    (folder / "CMakeLists.txt").write_text(examples("cmake")[0])
    (folder / "follow.cpp").write_text(examples("cpp")[0])
    return folder


def prints_the_tutorials_answer(home, folder):
    return f"```\n{home.run('build/own_model', folder)}```" in (ROOT / "docs/tutorial.md").read_text()


def has_gpu_code(program):
    return b"CudaExecutor" in program.read_bytes()


def test_the_installed_configs_run(home):
    home.run("~/.local/bin/myriad filter ~/.local/share/myriad/configs/warehouse.json --out warehouse")
    assert (home.path / "warehouse/report.html").is_file()


@pytest.mark.parametrize("cuda", ["ON", "OFF"])
def test_a_users_model_builds_against_the_installed_copy_without_opencv(home, cuda):
    folder = own_model(home, f"own_model_{cuda}")
    home.build(folder, f"{NO_OPENCV} -DMYRIAD_CUDA={cuda}")
    assert prints_the_tutorials_answer(home, folder)
    myriad_has_cuda = "cuda" in home.run("~/.local/bin/myriad --version")
    assert has_gpu_code(folder / "build/own_model") == (myriad_has_cuda and cuda == "ON")


def test_two_headers_may_have_one_name(home):
    folder = own_model(home, "namesakes")
    (folder / "other").mkdir()
    model = (folder / "pendulum.hpp").read_text()
    (folder / "other/pendulum.hpp").write_text(model.replace("Pendulum", "Other").replace("Swing", "OtherSwing"))
    with open(folder / "CMakeLists.txt", "a") as lists:
        lists.write("myriad_add_model(own_model HEADER other/pendulum.hpp MODELS Other)\n")
    home.build(folder, "-DMYRIAD_CUDA=OFF")
    assert prints_the_tutorials_answer(home, folder)


def test_a_project_without_cuda_gets_the_commands_poses(home):
    folder = follower(home, "follow")
    home.build(folder, "-DMYRIAD_CUDA=OFF")
    found = [float(word) for word in home.run("follow/build/follow drive/map.yaml drive/log.clf").split()]
    rows = [row.split() for row in (home.path / "found/trajectory.tum").read_text().splitlines() if row[0] != "#"]
    assert found == pytest.approx([float(word) for row in rows for word in row[1:3]], abs=2e-6)


def test_missing_packages_get_the_line_that_installs_them(home):
    line = "sudo apt-get install libopencv-core-dev libopencv-imgproc-dev libopencv-imgcodecs-dev"
    assert f"{line}\n" in home.run(f"cmake -B build {NO_OPENCV}", follower(home, "lacking"), status=1)
    assert line in home.run(f"cmake -S '{ROOT}' -B lacking/myriad {NO_OPENCV}", status=1)


def test_fetch_content_needs_no_opencv_for_the_engine(home):
    folder = own_model(home, "fetched")
    lists = folder / "CMakeLists.txt"
    lists.write_text(lists.read_text().replace("find_package(myriad REQUIRED)\n", examples("cmake")[1]))
    home.build(folder, NO_OPENCV)
    assert (folder / "build/_deps/myriad-src").is_dir()
    assert prints_the_tutorials_answer(home, folder)


def test_pip_installs_from_a_git_url(home):
    assert "Back ends: cpu" in home.run(examples("sh")[1])
    home.run("venv/bin/myriad localize --map drive/map.yaml --log drive/log.clf --out found_by_pip")
    assert (home.path / "found_by_pip/trajectory.tum").read_text() == (home.path / "found/trajectory.tum").read_text()
