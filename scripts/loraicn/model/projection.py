"""Turns the latitudes and longitudes of all of a study's tables into metres on one map."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from loraicn import _native
from loraicn.errors import InputError
from loraicn.model.ini import Entry
from loraicn.model.literals import QUOTED, as_bytes, unquote
from loraicn.model.sweep import Sweep

#: The parameter of a CsvPlacement that takes the result.
PARAMETER = "projected"
_HEADING = re.compile("lat", re.IGNORECASE)
#: In metres: further than any LoRa link on the ground.
_FAR = 50e3


class Projection(NamedTuple):
    origin: tuple[float, float]  #: The latitude and longitude of x = y = 0.
    text: str  #: Latitude, longitude, x and y of each place.


class _Place(NamedTuple):
    latitude: float
    longitude: float
    entry: Entry
    line: int


_KNOWN: WeakKeyDictionary[Sweep, Projection | None] = WeakKeyDictionary()


def projection_of(sweep: Sweep) -> Projection | None:
    """Azimuthal equidistant on WGS 84, around the median of all places; x is east, y north."""
    if sweep not in _KNOWN:
        places = list(_places_of(sweep))
        _KNOWN[sweep] = _project(places) if places else None
    return _KNOWN[sweep]


def _places_of(sweep: Sweep) -> Iterator[_Place]:
    for entry in sweep.entries:
        if tables := sweep.tables.get(entry):
            texts = [text for _, text in tables.texts]
        else:
            texts = [
                as_bytes(unquote(each)).decode(errors="replace")
                for each in re.findall(QUOTED, entry.value)
                if _HEADING.search(each)
            ]
        for text in texts:
            for line, latitude, longitude in _native.geographic_rows(text):
                yield _Place(latitude, longitude, entry, line)


def _project(places: list[_Place]) -> Projection:
    # Studies in metres do not wait for these.
    from statistics import median

    from pyproj import Proj

    # Counted from one of them, longitudes do not jump at the date line.
    first = places[0].longitude
    east = median((each.longitude - first + 180) % 360 - 180 for each in places)
    origin = median(each.latitude for each in places), (first + east + 180) % 360 - 180
    to_metres = Proj(proj="aeqd", lat_0=origin[0], lon_0=origin[1], ellps="WGS84")
    points = [to_metres(each.longitude, each.latitude) for each in places]

    far = max(_FAR, 20 * median(math.hypot(*each) for each in points))
    for number, (place, point) in enumerate(zip(places, points, strict=True)):
        if (distance := math.hypot(*point)) < _FAR:
            continue
        others = points[:number] + points[number + 1 :]
        swapped = to_metres(place.latitude, place.longitude)
        if any(math.dist(swapped, each) < _FAR < math.dist(point, each) for each in others):
            if distance > far or len(places) == 2:
                _refuse(place, "lat and lon seem to be swapped, as the other stations show")
        elif distance > far and all(math.dist(point, each) > _FAR for each in others):
            _refuse(place, f"this station lies {distance / 1e3:,.0f} km from the others")
    lines = {
        f"{place.latitude!r} {place.longitude!r} {x:.3f} {y:.3f}": None
        for place, (x, y) in zip(places, points, strict=True)
    }
    return Projection(origin, " ".join(lines))


def _refuse(place: _Place, cause: str) -> None:
    name = place.entry.key.rpartition(".")[2]
    raise InputError(f"{name}: line {place.line} of the table: {cause}", place.entry.where)
