"""The stand-ins for a real radio and real applications, without either."""

import tempfile
from pathlib import Path

from effects.effect import Effect
from effects.measures import gaps
from effects.scenarios import CAP, FETCH, lasting
from loraicn import _native
from loraicn.bridge.hardware.model import BridgedModel
from loraicn.model.study import Request
from support import DATA_AIRTIME, SYMBOL

#: Nothing confirms what this radio is told to do, so it must not wait for a CAD.
REAL_NODE = (
    f'{CAP}; {lasting(15)}; *.node[0].radio.typename = "ExternalRadio"; **.lead = 10ms; '
    "**.cadSymbols = 0; **.minBackoffExponent = 0"
)
#: An application on the gateway's socket can have the node's Interest.
SOCKET = (
    f'{FETCH}; {lasting(15)}; *.node[0].serverPrefix = "/h"; *.gateway.numExtraApps = 1; '
    '**.extraApp[0].typename = "NdnFace"; **.servedPrefixes = "/h"'
)


def name_in(packet):
    return _native.decode_packet(packet)["label"].split()[1]


def ordered_name(run):
    orders = run.simulation.native.external_radio().take_orders()
    return name_in(next(each.frame for each in orders if each.frame)[9:-2])


def sync_word(run):
    """What the bridge gives to a radio's driver."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "bridge.ini")
        path.write_text(run.ini, encoding="utf-8")
        return BridgedModel(Request(path), None, "node[0]", 0.01, with_face=False).modem.sync_word


def connect(native):
    native.ndn_face().on_connection(1, True)


def names_on_socket(run):
    return [name_in(packet) for _, packet in run.simulation.native.ndn_face().take_packets()]


# fmt: off
EFFECTS = [
    # The wait for an ACK grows by the lead in each direction.
    Effect("ExternalRadio.lead", REAL_NODE, lambda run: gaps("Data")(run)[0],
           {f"{each}s": DATA_AIRTIME + (54 + 20) * SYMBOL + 2 * each for each in (0.01, 0.05)}),
    Effect("ExternalRadio.syncWord", REAL_NODE,
           sync_word, {"0x12": 18, "0x34": 52}),
    # The published firmware writes its counters in decimal digits.
    Effect("ExternalRadio.dialect", REAL_NODE,
           ordered_name, {"native": "/001/seq=0", "riot": "/001/0"}),
    Effect("NdnFace.dialect", SOCKET,
           names_on_socket, {"native": ["/h/seq=0"], "riot": ["/h/0"]}, prepare=connect),
    Effect("NdnFace.servedPrefixes", SOCKET,
           names_on_socket, {"/h": ["/h/seq=0"], "/other": []}, prepare=connect),
]
