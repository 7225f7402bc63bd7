"""The set-up scripts, with stand-ins for apt-get, sudo and pip that note how they were called."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from scripts import environment
from scripts.environment import Environment

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the stand-ins are shell scripts for apt")

FAKE_PYTHON = """#!/bin/sh
echo "python $*" >> {log}
case "$*" in
  "-m venv --clear "*) /bin/rm -rf "$4"; /bin/mkdir -p "$4/bin"; /bin/cp "$0" "$4/bin/python";;
  *"pip install"*) test ! -e {log}.offline;;
esac
"""


class Machine:
    def __init__(self, folder):
        self.folder, self.log = folder, folder / "log"
        self.project = Environment(folder / "kites vóice")
        self.project.root.mkdir()
        (self.project.root / "pyproject.toml").write_text("one")
        self.add("python", FAKE_PYTHON.format(log=self.log))
        self.add("env", f'#!/bin/sh\nexec {shutil.which("env")} "$@"')
        self.add("apt-get", f'#!/bin/sh\necho "apt-get $*" >> {self.log}')

    def add(self, name, script):
        (self.folder / name).write_text(script)
        (self.folder / name).chmod(0o755)

    def prepare(self, for_tests=False):
        self.log.write_text("")
        self.project.prepare(for_tests=for_tests)
        return self.log.read_text()


@pytest.fixture
def machine(tmp_path, monkeypatch):
    machine = Machine(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    monkeypatch.setattr(environment, "GAME_PACKAGES", {"libc6": "libc.so.6"})
    monkeypatch.setattr(environment, "TEST_PACKAGES", {"apt": "apt-get"})
    monkeypatch.setattr(environment, "find_spec", lambda name: name)
    return machine


def test_work_is_done_once_and_again_only_when_something_changed(machine, capfd):
    first = machine.prepare()
    assert "-m venv" in first and "pip install" in first and "apt-get" not in first
    assert machine.prepare() == ""
    for_tests = machine.prepare(for_tests=True)
    assert "[test]" in for_tests and "-m venv" not in for_tests
    assert machine.prepare() == machine.prepare(for_tests=True) == ""
    (machine.project.root / "pyproject.toml").write_text("two")
    assert "pip install" in machine.prepare()
    assert capfd.readouterr().out == ""


def test_a_half_made_environment_is_made_again(machine):
    machine.project.programs.mkdir(parents=True)
    machine.add(machine.project.python, "#!/bin/sh\nexit 1")
    assert "-m venv --clear" in machine.prepare()


def test_a_failed_install_is_explained_and_tried_again(machine):
    (machine.folder / "log.offline").touch()
    with pytest.raises(SystemExit, match="internet connection"):
        machine.prepare()
    (machine.folder / "log.offline").unlink()
    assert "pip install" in machine.prepare()


def test_only_missing_packages_are_installed_and_through_sudo(machine, monkeypatch, capfd):
    environment.GAME_PACKAGES["libabsent1"] = "libabsent.so.1"
    monkeypatch.setattr(environment, "find_spec", lambda name: None)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    machine.add("sudo", f'#!/bin/sh\necho sudo >> {machine.log}; exec "$@"')
    calls = machine.prepare().splitlines()
    assert calls[2] == "sudo" and calls[3].endswith("--no-install-recommends libabsent1 python3-venv")
    assert "with sudo: libabsent1 python3-venv." in capfd.readouterr().err


def test_without_sudo_the_game_goes_on_and_the_tests_stop(machine, monkeypatch, capfd):
    environment.GAME_PACKAGES["absent"] = environment.TEST_PACKAGES["absent"] = "absent"
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    assert "pip install" in machine.prepare()
    capfd.readouterr()
    with pytest.raises(SystemExit):
        machine.prepare(for_tests=True)
    (sentence,) = capfd.readouterr().err.splitlines()
    assert sentence.endswith("apt-get install absent")


def test_the_start_script_hands_its_arguments_to_the_game(tmp_path):
    project = Environment(tmp_path)
    shutil.copytree(Path(environment.__file__).parent, tmp_path / "scripts")
    (tmp_path / "pyproject.toml").touch()
    (tmp_path / "kites_voice").mkdir()
    (tmp_path / "kites_voice" / "__init__.py").touch()
    (tmp_path / "kites_voice" / "cli.py").write_text("import sys\ndef main(): print(sys.argv); return 2")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", project.folder], check=True)
    (project.folder / "ready-for-game").write_bytes(project._fingerprint())
    command = [sys.executable, tmp_path / "scripts" / "start.py", "play", "--players", "Zoë,B en"]
    done = subprocess.run(command, env={"PATH": "", "PYTHONPATH": str(tmp_path)}, capture_output=True)
    assert (done.returncode, done.stdout.decode()) == (
        2,
        "['kites-voice', 'play', '--players', 'Zoë,B en']\n",
    )
