"""Runs a study in OMNeT++, which reads the same ini and NED files for itself."""

from __future__ import annotations

import functools
import re
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from loraicn.engines import Verdict
from loraicn.engines.embedded import EmbeddedEngine
from loraicn.engines.installation import additions, find_omnetpp
from loraicn.errors import UnsupportedError
from loraicn.model.bundle import Bundle, is_clean
from loraicn.model.literals import unquote
from loraicn.model.study import Study
from loraicn.model.sweep import Run
from loraicn.results.reader import is_whole

_RUN_BEGINS = re.compile(r"Preparing for running configuration \S+, run #(\d+)")


class OmnetppEngine:
    name = "omnetpp"
    batch_size = 20

    def __init__(self, study: Study) -> None:
        self.study = study
        self._with_inet = study.library.foreign_import() is not None
        self._additions = additions(self._with_inet)
        self._embedded = EmbeddedEngine(study, keeps=False)

    def libraries(self) -> list[Path]:
        return [each.library for each in self._additions]

    @functools.cached_property
    def _readable(self) -> Study:
        """The study, or a copy that OMNeT++ can read."""
        if is_clean(self.study):
            return self.study
        self._copy = tempfile.TemporaryDirectory(prefix="loraicn-")
        return Study(Bundle.of(self.study).unpack(Path(self._copy.name)))

    def check_study(self) -> None:
        if not self._with_inet:
            self._embedded.check_study()

    def check(self, run: Run) -> Verdict:
        """The embedded host finds bad input sooner, and can name its line, where it can follow."""
        try:
            return Verdict() if self._with_inet else self._embedded.check(run)
        except UnsupportedError:
            return Verdict()

    def command(self, interface: str) -> list[str]:
        study = self._readable
        sweep = study.sweep
        roots = dict.fromkeys([*study.ned_roots, *(each.ned for each in self._additions)])
        libraries = [str(each.library) for each in self._additions]
        if entry := sweep.find("load-libs"):
            named = (entry.path(unquote(word)) for word in re.findall(r'"[^"]*"|\S+', entry.value))
            libraries += [
                str(path.resolve()) for path in named if not path.name.startswith("loraicn")
            ]
        return [
            str(find_omnetpp().binaries / "opp_run"),
            *("-u", interface, "-c", sweep.config, "-f", str(sweep.ini.path.resolve())),
            f"--ned-path={';'.join(map(str, roots))}",
            # The file's own load-libs is blanked: in a copy of a shipped study it leads nowhere.
            # OMNeT++ 6.1 refuses an empty value here, and crashes on a file name.
            "--load-libs= ",
            *(word for library in libraries for word in ("-l", library)),
            *(
                f"--{entry.key}={entry.value}"
                for entry in study.overrides
                if entry.key not in ("ned-path", "load-libs")
            ),
        ]

    def execute(self, runs: Sequence[Run], folder: Path) -> Iterator[tuple[Run, str | None]]:
        pending = list(runs)
        while pending:
            for run, error in self._batch(pending[: self.batch_size], folder):
                pending.remove(run)
                yield run, error

    def _batch(self, runs: list[Run], folder: Path) -> Iterator[tuple[Run, str | None]]:
        """Yields at least one run. If OMNeT++ crashes, those after the crash are left over."""
        command = [
            *self.command("Cmdenv"),
            *("-r", ",".join(str(run.number) for run in runs)),
            "--output-scalar-file=./${runnumber}.sca",
            "--output-vector-file=./${runnumber}.vec",
            "--output-scalar-precision=17",
            "--runnumber-width=0",
            "--cmdenv-express-mode=true",
            "--cmdenv-redirect-output=false",
            "--cmdenv-stop-batch-on-error=false",
            "--cmdenv-status-frequency=1d",
        ]
        by_number = {run.number: run for run in runs}
        current: Run | None = None
        output: list[str] = []
        with subprocess.Popen(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        ) as process:
            try:
                for line in process.stdout or []:
                    if begins := _RUN_BEGINS.match(line):
                        if current:
                            yield current, _error(output, folder, current)
                        current, output = by_number[int(begins[1])], []
                    output.append(line.strip())
                process.wait()
            finally:
                process.kill()
        for run in [current] if current else runs:
            yield run, _error(output, folder, run)


def _error(output: list[str], folder: Path, run: Run) -> str | None:
    if errors := [line.removeprefix("<!> ") for line in output if line.startswith("<!> Error")]:
        return errors[0]
    if not is_whole(folder / f"{run.number}.sca"):
        return "OMNeT++ ended without results: " + " ".join(filter(None, output[-4:]))
    return None
