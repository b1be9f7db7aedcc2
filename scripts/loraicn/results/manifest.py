"""The file that says which runs belong in a folder of results, and what made them."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from loraicn.errors import InputError, Location

MANIFEST = "campaign.json"
FORMAT = 1
_STEM = re.compile(r"[^/\0]{1,200}")
_REPETITION = re.compile(r"[0-9]{1,9}")


@dataclass
class SweepRecord:
    """What the manifest says of one configuration."""

    description: str
    inputs: dict[str, str]  #: The text of the ini files, of their tables and of the user's NED.
    command: list[str]
    versions: dict[str, str]
    units: dict[str, str]  #: Of the variables whose unit stands behind the brace.
    #: By run number, the name of its files. It is empty for a repetition that is not needed, and
    #: None for a run of a large sweep that no command has selected yet.
    stems: list[str | None]
    variables: list[dict[str, str] | None]  #: By run number, for the runs that have a name.

    def named_runs(self) -> Iterator[tuple[int, str, dict[str, str]]]:
        """Number, stem and variables."""
        for number, (stem, variables) in enumerate(zip(self.stems, self.variables, strict=True)):
            if stem and variables:
                yield number, stem, variables

    def unnamed_runs(self) -> list[int]:
        return [number for number, stem in enumerate(self.stems) if stem is None]

    def is_sound(self) -> bool:
        """Whether the fields have their types, which JSON does not promise."""
        return (
            isinstance(self.description, str)
            and all(map(_is_table, (self.inputs, self.versions, self.units)))
            and all(isinstance(each, list) for each in (self.command, self.stems, self.variables))
            and all(isinstance(word, str) for word in self.command)
            and len(self.stems) == len(self.variables)
            and all(map(_is_run, self.stems, self.variables))
        )


def _is_table(value: object) -> bool:
    return isinstance(value, dict) and all(isinstance(each, str) for each in value.values())


def _is_run(stem: str | None, variables: dict[str, str] | None) -> bool:
    return stem in ("", None) or bool(
        isinstance(stem, str)
        and _STEM.fullmatch(stem)
        and variables
        and _is_table(variables)
        and _REPETITION.fullmatch(variables.get("repetition", ""))
    )


@dataclass
class Manifest:
    sweeps: dict[str, SweepRecord] = field(default_factory=dict)

    @classmethod
    def read(cls, folder: Path) -> Manifest:
        path = folder / MANIFEST
        if not path.exists():
            return cls()
        where = Location(str(path))
        try:
            content = json.loads(path.read_text(encoding="utf-8"))
            if content["format"] > FORMAT:
                raise InputError(
                    f"it has format {content['format']}, which needs a newer loraicn", where
                )
            sweeps = {config: SweepRecord(**each) for config, each in content["sweeps"].items()}
            if all(record.is_sound() for record in sweeps.values()):
                return cls(sweeps)
        except OSError as error:
            raise InputError(f"cannot read it: {error.strerror}", where) from None
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            pass
        raise InputError(
            "it is damaged; delete it and run the study again, which keeps the results", where
        )

    def text(self) -> str:
        sweeps = {config: vars(record) for config, record in self.sweeps.items()}
        return json.dumps({"format": FORMAT, "sweeps": sweeps}, indent=1) + "\n"
