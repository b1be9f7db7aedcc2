"""A pytest plug-in that puts the sanitized build of the C++ host in place of the installed one."""

import importlib.util
import sys
from pathlib import Path

(LIBRARY,) = Path(__file__).parents[1].glob("build/sanitized/_native*.so")
SPEC = importlib.util.spec_from_file_location("loraicn._native", LIBRARY)
sys.modules[SPEC.name] = importlib.util.module_from_spec(SPEC)
SPEC.loader.exec_module(sys.modules[SPEC.name])


def pytest_configure():
    from loraicn.engines import simulation

    assert Path(simulation._native.__file__) == LIBRARY
