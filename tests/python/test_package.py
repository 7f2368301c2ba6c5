import importlib.metadata
import os
import re
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import myriad
import pytest

PROGRAM = Path(sys.executable).with_name("myriad")


def test_the_installed_command_has_the_packages_version():
    printed = subprocess.run([PROGRAM, "--version"], capture_output=True, text=True, check=True).stdout
    assert printed.startswith(f"myriad {importlib.metadata.version('myriad')}\n")
    assert myriad.__version__ == importlib.metadata.version("myriad")


def test_importing_loads_neither_numpy_nor_a_window_system(python):
    script = "import myriad.__main__, sys; print('numpy' in sys.modules, open('/proc/self/maps').read())"
    printed = python("-c", script, text=True).stdout
    assert printed.startswith("False")
    assert "libopencv_core" in printed
    assert not re.search("highgui|libQt", printed)


def test_a_missing_library_gets_the_line_that_installs_it(python, tmp_path):
    package = Path(myriad.__file__).parent
    (tmp_path / "myriad").mkdir()
    for file in filter(Path.is_file, package.iterdir()):
        (tmp_path / "myriad" / file.name).write_bytes(file.read_bytes().replace(b"libtbb.so", b"libxxx.so"))
    last = python("-c", "import myriad", cwd=tmp_path, text=True).stderr.splitlines()[-1]
    assert re.fullmatch(r"  sudo apt-get install [-\w ]*libtbb-dev [-\w ]*libopencv-videoio-dev[-\w ]*", last)
    assert "gtest" not in last


def test_file_names_need_not_be_utf8(python, tmp_path):
    path = os.fsencode(tmp_path) + b"/\xff.yaml"
    process = python("-m", "myriad", "localize", "--map", path, "--log", "none")
    assert process.returncode == 2
    assert path in process.stderr
    with pytest.raises(myriad.InputError, match=r"\\xff.yaml"):
        myriad.read_ros_map(os.fsdecode(path))


def test_messages_hide_credentials():
    with pytest.raises(ValueError) as refusal:
        myriad.read_tum("rtsp://user:secret@camera/none")
    assert "camera" in str(refusal.value)
    assert "secret" not in str(refusal.value)


def test_the_command_ends_quietly_when_its_reader_leaves():
    reader, writer = os.pipe()
    os.close(reader)
    process = subprocess.run([sys.executable, "-m", "myriad", "-h"], stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (process.returncode, process.stderr) == (-signal.SIGPIPE, b"")


def with_localizer(script):
    return textwrap.dedent("""
        import itertools, myriad, signal, threading
        localizer = myriad.Localizer(myriad.read_ros_map("map.yaml"), {"particles": 100000})
        log = list(myriad.LogReader("log.clf"))
    """) + textwrap.dedent(script)


def test_ctrl_c_stops_a_loop_that_never_returns_to_the_interpreter(python, robot):
    # The timer's thread can only run if the loop lets go of the GIL.
    script = """
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
        all(itertools.starmap(localizer.update, itertools.cycle(log)))
    """
    assert b"KeyboardInterrupt" in python("-c", with_localizer(script), cwd=robot).stderr


def test_python_may_exit_while_a_thread_is_at_work(python, robot):
    script = """
        updates = itertools.starmap(localizer.update, itertools.cycle(log))
        threading.Thread(target=all, args=[updates], daemon=True).start()
        threading.Event().wait(0.2)
        kept = localizer.particles()
    """
    process = python("-c", with_localizer(script), cwd=robot)
    assert (process.returncode, process.stderr) == (0, b"")


def test_the_stubs_fit_the_manual_and_catch_mistakes(python, checkout, tmp_path):
    manual = (checkout / "docs/python.md").read_text()
    (tmp_path / "manual.py").write_text("".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)))
    (tmp_path / "wrong.py").write_text('import myriad\nmyriad.read_tum("a").pose\nmyriad.Localizer("map.yaml")\n')
    printed = python("-m", "mypy", "--strict", "manual.py", "wrong.py", cwd=tmp_path, text=True).stdout
    assert re.findall(r"^(\S+): error", printed, re.MULTILINE) == ["wrong.py:2", "wrong.py:3"], printed
    process = python("-m", "mypy", "--strict", "-p", "myriad", cwd=tmp_path, text=True)
    assert process.returncode == 0, process.stdout
