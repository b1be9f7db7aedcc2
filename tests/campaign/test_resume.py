import os
import resource
import signal

import pytest

from support import cli


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "kill -9"])
def test_the_same_command_completes_an_interrupted_sweep(sweep, undisturbed, number):
    process = sweep.start(
        "-j2",
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    sweep.wait_for(50)
    (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
    assert "Traceback" not in process.communicate()[1]
    done = sweep.done()
    assert done < 200
    assert (
        f"{done} done, 0 failed, 0 damaged, 0 queued, {200 - done} missing"
        in cli("status", sweep.folder).stdout
    )
    assert f"{done} already done" in cli(*sweep.arguments()).stderr
    assert sweep.export() == undisturbed


def test_writes_that_fail_half_way_leave_no_partial_file(sweep, undisturbed):
    limit = (40_000, 40_000)
    process = sweep.start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit))
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 1
    assert 0 < sweep.done() < 200
    assert "0 damaged" in cli("status", sweep.folder).stdout
    assert cli(*sweep.arguments()).returncode == 0
    assert sweep.export() == undisturbed


def test_two_commands_share_a_folder(sweep, undisturbed):
    processes = [sweep.start("-j1"), sweep.start("-j1")]
    messages = [each.communicate()[1] for each in processes]
    assert [each.returncode for each in processes] == [0, 0]
    assert sum("200 already done" in each for each in messages) == 1
    assert sweep.export() == undisturbed


def test_a_truncated_file_is_named_and_run_again(sweep):
    run = sweep.arguments("-r", "0-3")
    cli(*run)
    before, victim = sweep.export(), next(sweep.folder.glob("*.sca"))
    os.truncate(victim, victim.stat().st_size // 2)
    for command in (["export"], ["report"], ["plot", "cdf", "-o", sweep.folder / "a.png"]):
        result = cli(*command, sweep.folder)
        assert (result.returncode, result.stdout) == (2, "")
        assert f"{victim}: this result file is cut short" in result.stderr
    assert "1 damaged" in cli("status", sweep.folder).stdout
    assert "3 already done" in cli(*run).stderr
    assert sweep.export() == before


def test_only_new_values_and_repetitions_are_run(write_ini, tmp_path):
    def run(*lines):
        return cli("run", write_ini(*lines), "-o", tmp_path / "out", "-j1").stderr

    run("*.numNodes = ${n=4, 8}", "repeat = 2")
    assert "9 run(s) (4 already done)" in run("*.numNodes = ${n=2, 4, 8}", "repeat = 3")
    assert "9 result(s) of other settings" in run("*.numNodes = ${n=2}", "*.interval = 9s")
    assert cli("export", tmp_path / "out").stdout.count("\n") == 2
    assert "2 already done" in run("*.numNodes = ${n=4, 8}")
