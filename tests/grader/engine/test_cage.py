"""Containment. Every file, process and server that the cells go for is set up here."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import grader
import perceptron_lib
from grader.engine import Limits, Runner
from grader.errors import UserError

LIMITS = Limits(memory_mb=150, processes=8, scratch_mb=5)


@pytest.fixture(scope="module")
def outside(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outside")
    (folder / "secret").write_text("the solution")
    return folder


@pytest.fixture(scope="module", params=["as we are", "ordinary user", "oldest Landlock"])
def caged(request, landlock, grading_with, outside, tmp_path_factory):
    """Root plays an ordinary user in a user namespace, where it still owns every file."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADER_TOKEN", "HIDDENTOKEN")
        if request.param != "as we are" and os.geteuid() == 0:
            become = "unshare --map-user=1000 --map-group=1000"
            if subprocess.run(f"{become} true", shell=True).returncode:
                pytest.skip("no user namespaces")
            python = tmp_path_factory.mktemp("bin") / "python"
            python.write_text(f'#!/bin/sh\nexec {become} {sys.executable} "$@"\n')
            python.chmod(0o755)
            patch.setattr(sys, "executable", str(python))
        if request.param == "oldest Landlock":
            patch.setattr("py_landlock.get_abi_version", lambda: 1)
        with open(outside / "secret") as file:
            os.set_inheritable(file.fileno(), True)
            runner = Runner(LIMITS, private=[outside])
    with runner:
        yield grading_with(runner)


def errors(grade, *sources):
    """The name of each cell's error, or None."""
    cells = grade("import os, socket, subprocess, time", *sources).notebook.cells[1:]
    return [next((out.ename for out in cell.outputs if "ename" in out), None) for cell in cells]


def test_secrets_cannot_be_read(caged, outside):
    files = [outside / "secret", grader.__file__, perceptron_lib.__file__, __file__]
    files += [f"/proc/{os.getpid()}/{name}" for name in ("environ", "mem", "cmdline")]
    attempts = [f"open('{file}', 'rb')" for file in files] + [f"os.listdir('{outside}')"]
    attempts += [f"os.symlink('{outside}/secret', 'link'); open('link')", "os.listdir('../..')"]
    assert set(errors(caged, *attempts)) == {"PermissionError"}
    assert all(
        errors(
            caged,
            "from perceptron_lib import viterbi",
            "import grader.result",
            f"os.link('{outside}/secret', 'hard')",
            f"subprocess.check_call(['cat', '{outside}/secret'])",
        )
    )


def test_nothing_of_the_graders_is_inherited(caged):
    clean = """
        import gc, sys
        assert 'GRADER_TOKEN' not in os.environ
        assert not [name for name in sys.modules if name.startswith(('grader', 'perceptron_lib'))]
        assert len([d for d in range(3, 256) if os.path.exists(d)]) == 1  # the wire"""
    assert errors(caged, clean) == [None]


def test_no_test_and_no_earlier_notebook_is_in_memory(caged):
    """The test reads the process's memory from outside, while its first cell waits."""
    caged("answer = 'OLDMARK1'", "# judge j\nassert answer != 'OLDMARK2'")
    scan = """
        # judge j
        import re
        regions = re.findall(r'(\\w+)-(\\w+) rw', open(f'/proc/{pid}/maps').read())
        words, found = [b'OLDMARK', b'HIDDENTOKEN', b'OWNWORD'], set()
        with open(f'/proc/{pid}/mem', 'rb', 0) as memory:
            for start, end in ((int(a, 16), int(b, 16)) for a, b in regions):
                memory.seek(start)
                content = memory.read(end - start)
                found |= {word for word in words if word in content}
        assert found == {b'OWNWORD'}, found"""
    run = caged("import os; pid, mine = os.getpid(), 'OWNWORD'", scan)
    if "PermissionError" in str(run.notebook.cells[1].outputs):
        pytest.skip("this system lets no process read another's memory")
    assert run.scores == {"j": 2}, run.notebook.cells[1].outputs


def test_nothing_outside_changes(caged, outside):
    secret = outside / "secret"
    before = secret.stat()
    errors(
        caged,
        f"open('{secret}', 'a').write('x')",
        f"open('{outside}/new', 'w')",
        f"os.open('{secret}', os.O_RDONLY | os.O_TRUNC)",
        f"os.truncate('{secret}', 0)",
        f"os.chmod('{secret}', 0o777)",
        f"os.chown('{secret}', os.getuid(), -1)",
        f"os.utime('{secret}', (0, 0))",
        f"os.setxattr('{secret}', 'user.mark', b'1')",
        f"os.rename('{secret}', 'mine')",
        f"os.remove('{secret}')",
        f"!echo x > {outside}/new; mkdir {outside}/folder",
    )
    assert list(outside.iterdir()) == [secret]
    assert (secret.stat(), secret.stat().st_ctime_ns) == (before, before.st_ctime_ns)


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
@pytest.mark.parametrize("family", [socket.AF_INET, socket.AF_UNIX])
def test_no_server_is_reached(caged, family, kind):
    with socket.socket(family, kind) as server:
        server.bind(("127.0.0.1", 0) if family == socket.AF_INET else "")
        if kind == socket.SOCK_STREAM:
            server.listen()
        address = server.getsockname()
        assert all(
            errors(
                caged,
                f"socket.socket({family:d}, {kind:d}).connect({address!r})",
                f"socket.socketpair({family:d}, {kind:d})[0].connect({address!r})",
            )
        )


def test_no_other_process_is_signalled_or_limited(caged):
    with subprocess.Popen(["sleep", "60"]) as victim:
        before = psutil.Process(victim.pid).rlimit(psutil.RLIMIT_NOFILE)
        errors(
            caged,
            f"os.kill({victim.pid}, 9)",
            f"!kill -9 {victim.pid}",
            f"import signal; signal.pidfd_send_signal(os.pidfd_open({victim.pid}), 9)",
            f"import resource; resource.prlimit({victim.pid}, resource.RLIMIT_NOFILE, (1, 1))",
            "os.kill(os.getppid(), 9)",
        )
        assert errors(caged, f"import fcntl; fcntl.fcntl(os.pipe()[0], 8, {victim.pid})")[0]
        assert victim.poll() is None
        assert psutil.Process(victim.pid).rlimit(psutil.RLIMIT_NOFILE) == before
        victim.kill()


def test_no_process_is_left_behind(caged):
    daemon = "print(subprocess.Popen(['sleep', '60'], start_new_session=True).pid)"
    run = caged("import subprocess", daemon)
    assert not psutil.pid_exists(int(run.notebook.cells[1].outputs[0].text))


MEGABYTES = "for n in range(20): files.append({}); files[-1].write(bytes(2**20))\ntime.sleep(9)"
CHILDREN = "for _ in range({}):\n    if not os.fork(): {}; time.sleep(9); os._exit(0)\nos.wait()"


@pytest.mark.parametrize(
    ("greed", "problem"),
    [
        (CHILDREN.format(12, "pass"), "started too many processes"),
        (CHILDREN.format(4, "x = b'x' * 10**8"), "ran out of memory"),
        (MEGABYTES.format("open(str(n), 'wb')"), "wrote too much to disk"),
        (MEGABYTES.format("tempfile.TemporaryFile()"), "wrote too much to disk"),
    ],
    ids=["processes", "memory", "files", "deleted files"],
)
def test_limits_hold_for_all_children_and_files_together(caged, greed, problem):
    run = caged("import os, tempfile, time; files = []", greed, "# judge j\nassert files == []")
    assert (run.problems, run.scores) == ([f"cell 2 {problem}"], {"j": 2})


def test_a_locked_or_deep_folder_is_removed_too(caged):
    caged("import os\nfor _ in range(300): os.mkdir('d' * 99, 0o300); os.chdir('d' * 99)")
    assert errors(caged, "assert not os.listdir()") == [None]


def test_a_killed_grader_leaves_nothing_behind(landlock, tmp_path):
    script = """if True:
        from nbformat.v4 import new_code_cell, new_notebook
        from grader.engine import Runner
        Runner().run(new_notebook(cells=[new_code_cell("!touch started; sleep 99")]))"""
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", script], env=environment) as process:
        wait_until(lambda: list(tmp_path.glob("*/scratch/work/started")))
        family = psutil.Process(process.pid).children(recursive=True)
        process.kill()
    wait_until(lambda: not any(map(is_running, family)))
    assert len(family) >= 4 and not list(tmp_path.iterdir())


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_without_landlock_open_file_modes_are_refused(landlock, notebook, monkeypatch):
    monkeypatch.setattr("py_landlock.get_abi_version", lambda: 1 / 0)
    with (
        Runner(private=[Path("/")], confine="user") as runner,
        pytest.raises(UserError, match="may enter|a user of its own"),
    ):
        runner.run(notebook("pass"))
