"""Reads .sca and .vec files, whichever host wrote them."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from loraicn.errors import InputError, Location
from loraicn.model.iteration import variables_in
from loraicn.model.literals import unquote
from loraicn.results.wholeness import ends_whole

#: A model reports what went wrong during a run as a scalar whose name starts like this.
WARNING = "warning: "

_TOKEN = r'("(?:[^"\\\n]|\\.)*"|[^\s"]+)'
_TOKENS = re.compile(_TOKEN)
_SCALAR = re.compile(rf"\nscalar[ \t]+{_TOKEN}[ \t]+{_TOKEN}[ \t]+(\S+)")
_TITLED = re.compile(
    rf"\nscalar[ \t]+{_TOKEN}[ \t]+{_TOKEN}.*\n(?:attr .*\n)*?attr title\s+{_TOKEN}"
)
_RUN = re.compile(rf"\nrun[ \t]+{_TOKEN}")
_FIRST_RESULT = re.compile(r"\n(?:par|scalar|statistic|vector)\s")


@dataclass(eq=False)
class ScalarFile:
    """What a scalar file says of one run."""

    path: Path
    text: str
    run_id: str = ""
    lines_before: int = 0  #: Those of the file that come before `text`.
    attributes: dict[str, str] = field(default_factory=dict)
    variables: dict[str, str] = field(default_factory=dict)
    config: dict[str, str] = field(default_factory=dict)

    def scalars(self) -> Iterator[tuple[str, str, float]]:
        """Module, name and value."""
        return iter(_scalars_of(self))

    def titles(self, modules: Iterable[str]) -> Iterator[tuple[str, str, str]]:
        """Module, name and title of those scalars of these modules that have a title."""
        if wanted := set(modules):
            for module, name, title in _TITLED.findall(self.text):
                if _plain(module) in wanted:
                    yield _plain(module), _plain(name), _plain(title)

    def warnings(self) -> list[str]:
        """What the model warned of during the run."""
        if f'"{WARNING}' not in self.text:
            return []
        names = (name for _, name, _ in self.scalars() if name.startswith(WARNING))
        return list(dict.fromkeys(name.removeprefix(WARNING) for name in names))

    def bins(self, module: str, name: str) -> list[tuple[float, float]]:
        """The lower edges and counts of a histogram."""
        block = re.search(
            rf'^statistic "?{re.escape(module)}"?\s+{re.escape(name)}\n'
            r"((?:(?:field|attr|bin)\s.*\n)*)",
            self.text,
            re.MULTILINE,
        )
        rows = re.findall(r"^bin\s+(\S+)\s+(\S+)", block[1] if block else "", re.MULTILINE)
        return [(self.number(edge), self.number(count)) for edge, count in rows]

    def number(self, text: str) -> float:
        try:
            return float(text)
        except ValueError:
            line = self.lines_before + self.text.count("\n", 0, self.text.find(f" {text}\n")) + 1
            raise InputError(
                f"{text[:40]} is not a number", Location(str(self.path), line)
            ) from None


@functools.lru_cache(maxsize=1)
def _scalars_of(file: ScalarFile) -> list[tuple[str, str, float]]:
    """Several tables are made of one file in turn, and parsing it is most of their work."""
    return [
        (_plain(module), _plain(name), file.number(value))
        if module[0] == '"' or name[0] == '"'
        else (module, name, file.number(value))
        for module, name, value in _SCALAR.findall(file.text)
    ]


def _plain(token: str) -> str:
    return unquote(token) if token[0] == '"' else token


def warnings_in(path: Path) -> list[str]:
    """As `ScalarFile.warnings`, piece by piece: the file of a large network has a gigabyte."""
    found: list[str] = []
    with path.open("rb") as file:
        while piece := file.read(1 << 20) + file.readline():
            if WARNING.encode() in piece:
                found += ScalarFile(path, "\n" + piece.decode(errors="replace")).warnings()
    return list(dict.fromkeys(found))


def read_scalar_file(path: Path) -> ScalarFile:
    """For the files of `loraicn run`, which hold one run each."""
    first, *others = read_runs(path)
    if others:
        raise InputError("this result file should hold only one run", Location(str(path)))
    return first


def read_runs(path: Path) -> list[ScalarFile]:
    """Each run of a scalar file. `opp_scavetool` writes several into one."""
    try:
        text = path.read_text(encoding="utf-8", errors="replace")
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", Location(str(path))) from None
    lacks_results = text.startswith("version 2") and not _FIRST_RESULT.search(text)
    if lacks_results or not ends_whole(text[:16], text[-4096:]):
        raise InputError(
            "this result file is cut short; run the study again to replace it", Location(str(path))
        )
    starts = list(_RUN.finditer(text))
    if not (re.match(r"version [23]\n", text) and starts):
        raise InputError(
            "this is not an OMNeT++ scalar file of version 2 or 3", Location(str(path), 1)
        )

    runs: dict[str, ScalarFile] = {}
    begin = lines = 0
    for start, end in zip(starts, [*(each.end() for each in starts[1:]), len(text)], strict=True):
        part, run_id = text[begin:end], _plain(start[1])
        if run_id in runs:
            runs[run_id].text += part
        else:
            runs[run_id] = _with_header(ScalarFile(path, part, run_id, lines))
        begin, lines = end, lines + part.count("\n")
    return list(runs.values())


def _with_header(file: ScalarFile) -> ScalarFile:
    first_result = _FIRST_RESULT.search(file.text)
    tables = {"attr": file.attributes, "itervar": file.variables, "config": file.config}
    for line in file.text[: first_result.start() if first_result else None].split("\n"):
        match _TOKENS.findall(line):
            case [kind, key, value] if kind in tables:
                # OMNeT++ also lists hidden entries, after the one that counts.
                tables[kind].setdefault(unquote(key), unquote(value))
    # This attribute has the order of the variables. Early files of version 2 have no `itervar`
    # lines, and keep the values among the attributes.
    values = file.attributes | file.variables
    listed = variables_in(file.attributes.get("iterationvars", ""))
    ordered = {name: values[name] for name in listed if name in values and name != "repetition"}
    file.variables = ordered | file.variables
    return file


def read_vectors(path: Path, run_id: str | None = None) -> Iterator[tuple[str, str, float, float]]:
    """Module, name, time and value of every data line, or of those of one run."""
    declared: dict[str, tuple[str, str, int]] = {}
    is_wanted = True
    with path.open(encoding="utf-8", errors="replace") as lines:
        for number, line in enumerate(lines, start=1):
            try:
                if not line.endswith("\n"):
                    raise ValueError
                if line[0].isdigit() and is_wanted:
                    fields = line.split()
                    module, name, time_at = declared[fields[0]]
                    yield module, name, float(fields[time_at]), float(fields[time_at + 1])
                elif line.startswith("vector "):
                    _, vector, module, name, *columns = map(unquote, _TOKENS.findall(line))
                    declared[vector] = module, name, 1 + "".join(columns or "TV").index("T")
                elif line.startswith("run "):
                    is_wanted = run_id in (None, _plain(_TOKENS.findall(line)[1]))
            except (ValueError, LookupError):
                raise InputError(
                    "this line is damaged or cut short", Location(str(path), number)
                ) from None
