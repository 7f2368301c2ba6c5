import csv
import json
import os
import re
import shutil
import subprocess
import sys

import pytest


@pytest.fixture
def environment(tmp_path_factory):
    """This interpreter, and a Ray that stays on the loopback interface and reports to nobody."""
    # Without this file, Ray asks the clouds' metadata servers where it runs, even with its usage statistics off.
    home = tmp_path_factory.mktemp("home")
    (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    return os.environ | {
        "HOME": str(home),
        "PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"],
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_USAGE_STATS_ENABLED": "0",
    }


def read_table(file):
    with open(file, newline="") as table:
        return list(csv.DictReader(table))


def test_the_manuals_examples_run(checkout, environment, tmp_path):
    (tmp_path / "examples").symlink_to(checkout / "examples")
    manual = (checkout / "docs/python.md").read_text()
    for language, runner in (("sh", ["sh", "-ec"]), ("python", [sys.executable, "-c"])):
        script = "".join(re.findall(rf"```{language}\n(.*?)```", manual, re.DOTALL))
        subprocess.run([*runner, script], cwd=tmp_path, env=environment, timeout=300, check=True)
    assert [row["outcome"] for row in read_table(tmp_path / "out/many/table.csv")] == ["done", "done"]


def test_a_failure_stops_no_other_run_and_a_rerun_skips_only_the_finished(
    python, checkout, environment, robot, tmp_path
):
    shutil.copytree(robot, tmp_path, dirs_exist_ok=True)
    config = {"map": "map.yaml", "log": "log.clf", "reference": "truth.tum", "duration": 2}
    names = ["=late.json", "kept.json", "changed.json", "interrupted.json"]
    for name in names[1:]:
        (tmp_path / name).write_text(json.dumps(config))

    def run():
        script = checkout / "examples/many_recordings.py"
        flags = ["--set", "seed", "3", "--set", "bag.mount", "-0.5,0,0", "--out", "."]
        process = python(script, "localize", *names, *flags, cwd=tmp_path, env=environment)
        return process.returncode, read_table(tmp_path / "table.csv")

    status, rows = run()
    assert (status, [row["outcome"] for row in rows]) == (1, ["failed", "done", "done", "done"])
    assert rows[0]["config"] == "'=late.json"
    assert "cannot be read" in rows[0]["failure"]
    file = tmp_path / rows[3]["folder"] / "summary.json"
    summary = json.loads(file.read_text())
    assert (summary["config"]["seed"], summary["scans"]) == (3, int(rows[3]["scans"]))
    assert summary["config"]["bag"]["mount"] == [-0.5, 0, 0]

    file.write_text(json.dumps(summary | {"interrupted": True}))
    (tmp_path / "=late.json").write_text(json.dumps(config))
    (tmp_path / "changed.json").write_text(json.dumps(config | {"duration": 1}))
    status, again = run()
    assert (status, [row["outcome"] for row in again]) == (0, ["done", "done before", "done", "done"])
    assert again[1] | {"outcome": "done", "failure": ""} == rows[1]
    assert int(again[2]["scans"]) < int(rows[2]["scans"])
