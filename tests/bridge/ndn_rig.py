"""Applications on the faces of a model whose clock the test moves. python-ndn makes the packets."""

from itertools import count

from ndn.app_support import nfd_mgmt
from ndn.encoding import InterestParam, MetaInfo, make_data, make_interest, parse_data
from ndn.security import DigestSha256Signer

from loraicn.bridge.hardware.model import BridgedModel
from loraicn.model.study import Request
from support import ROOT

STUDY = ROOT / "examples/ndn/omnetpp.ini"
HOST, GATEWAY, NODE, OTHER_NODE = "host", "site[0].gateway", "site[0].node[0]", "site[0].node[1]"
#: The published orders, with a slot every 31.5 s.
SLOW = ("**.superframeOrder=3", "**.multisuperframeOrder=5", "**.beaconOrder=5")
CYCLE = 64 * 480 * 1.024e-3

_nonces = count(1)


def interest(name, app_param=None, signer=None, **fields):
    fields = {"nonce": next(_nonces)} | fields
    return bytes(make_interest(name, InterestParam(**fields), app_param, signer))


def data(name, content=b"x", signer=None, **meta):
    return bytes(make_data(name, MetaInfo(**meta), content, signer or DigestSha256Signer()))


def model_with(stations, *settings):
    model = BridgedModel(
        Request(STUDY, "General", settings), None, None, None, False, None, stations
    )
    model.simulation.require_set_up()
    return model


class Rig:
    def __init__(self, *settings, stations=(HOST, GATEWAY, NODE, OTHER_NODE), start=100):
        model = model_with(stations, *settings)
        self.native, self.now, self.frames = model.simulation.native, 0, []
        self._stations = model.faces.by_path({each: each for each in stations})
        self.faces = {self._stations[each.path]: each for each in self.native.ndn_faces()}
        self._apps = {}
        self.run(start)
        self.native.tap(self.frames.append)

    def app(self, station, *prefixes):
        app = App(self, self.faces[station], len(self._apps) + 1)
        self._apps[app.number] = app
        for prefix in prefixes:
            assert app.command("register", name=prefix)["status_code"] == 200
        return app

    def run(self, seconds=0):
        end = self.now + seconds
        while True:
            assert self.native.step_to(self.now)
            packets = [each for face in self.faces.values() for each in face.take_packets()]
            for number, packet in packets:
                self._apps[number].hear(packet)
            if not packets and self.now >= end:
                return
            self.now = max(self.now, min(end, self.native.next_event()))

    def frames_with(self, words):
        return [each for each in self.frames if words in each.label]


class App:
    def __init__(self, rig, face, number):
        self.rig, self.face, self.number = rig, face, number
        self.heard, self.answer = [], None
        face.on_connection(number, True)

    def hear(self, packet):
        self.heard.append(packet)
        if packet[0] == 5 and self.answer:
            self.face.on_packet(self.number, self.answer)

    def send(self, packet, wait=0.5):
        """Returns what comes within that time."""
        before = len(self.heard)
        self.face.on_packet(self.number, bytes(packet))
        self.rig.run(wait)
        return self.heard[before:]

    def fetch(self, name, tries=200, **fields):
        """As a plain consumer does, with a new Interest whenever one has timed out after 4 s."""
        for _ in range(tries):
            before = len(self.heard)
            self.send(interest(name, **fields), 0)
            for _ in range(40):
                if self.heard[before:]:
                    (answer,) = self.heard[before:]
                    return answer
                self.rig.run(0.1)
        return None

    def command(self, verb, module="rib", **parameters):
        self.send(interest(nfd_mgmt.make_command(module, verb, **parameters)), 0)
        return nfd_mgmt.parse_response(parse_data(self.heard.pop())[2])

    def leave(self):
        self.face.on_connection(self.number, False)
