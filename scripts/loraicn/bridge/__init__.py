"""Runs a model together with things outside it: real radios, outside programs, NDN applications."""

import sys

from loraicn.bridge.former_paths import FormerPaths

sys.meta_path.append(FormerPaths())
