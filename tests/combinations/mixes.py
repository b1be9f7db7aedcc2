"""Random mixes of features. A seed stands for one mix; every new feature gets a place here."""

import functools
import random
from dataclasses import dataclass, field

import extras
import hops
import real_world

#: Bytes of a signature, from docs/security.md.
SIGNATURES = {"": 0, "ProtectedNdn": 52, "EcdsaP256": 64, "Ed25519": 64, "Falcon512": 666}
#: What the nodes send in each pattern, and what their gateway sends.
PACKETS = {
    "pull": ("data", "interest"),
    "push": ("data", ""),
    "indication": ("indication data", "interest"),
    "fetch": ("interest", "data"),
    "multicast": ("interest", "data"),
    "notification": ("interest", "data"),
    "control": ("data", "interest"),
    "peer": ("interest data", "interest data"),
}
FURTHER_STEPS = (*real_world.STEPS, *hops.STEPS, *extras.STEPS)


@dataclass
class Mix:
    """The lines of an ini file, and what the invariants need to know of them."""

    seed: int
    settings: dict = field(default_factory=dict)
    traffic: str = "pull"
    link_layer: str = "dsme"
    spreading_factor: int = 7
    region: str = "EU868"
    signature: int = 0
    #: The patterns of the further flows.
    flows: list = field(default_factory=list)
    #: No frame is lost at random, and nothing fails.
    lossless: bool = True
    light: bool = True

    def __getitem__(self, key):
        return self.settings.get(key)

    def __setitem__(self, key, value):
        self.settings[key] = value

    def text(self, key, value):
        self.settings[key] = f'"{value}"'

    def __str__(self):
        lines = [
            f"{key} = {str(value).lower() if isinstance(value, bool) else value}"
            # The first match wins, so the lines of one flow or node go before the general ones.
            for key, value in sorted(self.settings.items(), key=lambda each: "[" not in each[0])
        ]
        return "\n".join([f"seed-set = {self.seed}", *lines, ""])


class Mixer(random.Random):
    """Most of its choices go together. One in thirty is made blindly, to try the refusals."""

    def __init__(self, seed):
        super().__init__(seed)
        self.mix = Mix(seed)
        self.mix.lossless = self.chance(0.6)
        for step in (
            self.network,
            self.link_layer,
            self.mapping,
            self.security,
            self.protocol,
            self.updates,
            self.flows,
            self.policies,
            self.consumers,
            self.load,
            self.faults,
            self.profile,
            *(functools.partial(step, self) for step in FURTHER_STEPS),
        ):
            step(self.mix)

    def chance(self, probability):
        return self.random() < probability

    def blind(self):
        return self.chance(1 / 30)

    def network(self, mix):
        self.kind = self.choice(["Star", "Star", "Internet", "Campus"])
        mix["network"] = f"loraicn.networks.{self.kind}"
        mix["*.numNodes"] = self.nodes = self.randint(1, 5)
        patterns = [each for each in PACKETS if each != "peer" or self.kind == "Internet"]
        mix.traffic = self.choice(patterns)
        mix.text("*.traffic", mix.traffic)
        self.sites = self.gateways = 1
        if self.kind == "Internet":
            lone = not self.blind() if mix.traffic != "peer" else self.blind()
            mix["*.numSites"] = self.sites = 1 if lone and self.chance(0.7) else 2
            mix["*.numRouters"] = self.randint(1, 2)
        if self.kind == "Campus":
            mix["*.numGateways"] = self.gateways = self.randint(1, 3)
        if self.chance(0.25 if self.kind == "Star" else 0.05):
            mix["**.registration"] = self.kind == "Star"

    def link_layer(self, mix):
        mix.link_layer = self.choice(["dsme"] * 4 + ["aloha", "lorawan"])
        mix.text("**.linkLayer", mix.link_layer)
        if self.chance(0.15):
            mix["**.spreadingFactor"] = mix.spreading_factor = self.randint(8, 9)
        if self.chance(0.3):
            mix.text("**.dutyCycle", "enforce")
        if mix.link_layer == "lorawan":
            mix.text("**.deviceClass", self.choice("ABC"))
            mix["**.confirmed"] = self.chance(0.3)
        if mix.link_layer == "dsme" or self.blind():
            self.dsme(mix)

    def dsme(self, mix):
        if self.chance(0.4):
            mix.text("**.formation", "dynamic")
            mix["**.maxCells"] = self.choice([1, 1, 3])
            mix["**.clockDrift"] = self.choice([0, 40])
        if self.chance(0.3):
            mix.text("**.capReduction", self.choice(["on", "alternating"]))
            mix["**.useExtraSlots"] = self.chance(0.5)
        if self.chance(0.3):
            mix["**.multisuperframeOrder"] = self.randint(4, 6)
        if self.chance(0.2):
            mix.text("**.slotOrder", "transmitFirst")
        if self.chance(0.2):
            mix["**.numGtsChannels"] = 12
            mix.text("**.channelDiversity", self.choice(["adaptation", "hopping"]))
        if self.chance(0.25):
            mix[self.choice(["**.gtsAck", "**.node[*].mac.gtsAck"])] = True
        elif mix["**.numGtsChannels"] or mix["**.formation"]:
            mix["**.gateway*.radio.demodulators"] = self.randint(1, 3)
        if not mix.lossless and self.chance(0.2):
            mix["**.cadSymbols"] = 0
            mix.text("**.seeding", self.choice(["entropy", "puf", "cpuid", "constant"]))

    def mapping(self, mix):
        for packet in ("interest", "data", "indication"):
            in_beacon = mix.link_layer == "dsme" and packet in PACKETS[mix.traffic][1]
            ways = ["cap", "cfp"] * 2 + ["beacon", "indirect"] * (in_beacon or self.blind())
            mix.text(f"**.{packet}Via", self.choice(ways))
        if (mix.link_layer != "lorawan" or self.blind()) and self.chance(0.25):
            mix.text("**.interestAddressing", self.choice(["unicast", "broadcast", "learned"]))
            mix.text("**.dataAddressing", self.choice(["unicast", "broadcast"]))
            if not mix.lossless or mix.link_layer == "dsme":
                mix["**.forwardOverheard"] = self.chance(0.3)
        if self.chance(0.2):
            mix["**.compression"] = True

    def in_beacon(self, mix):
        return any(way in ('"beacon"', '"indirect"') for way in mix.settings.values())

    def security(self, mix):
        if self.chance(0.3) and (not self.in_beacon(mix) or self.chance(0.2)):
            scheme = self.choice(list(SIGNATURES)[1:])
            mix.text("**.scheme", scheme)
            mix["**.signsReadings"] = self.chance(0.8)
            mix["**.batchSize"] = self.choice([1, 1, 1, 4])
            if mix["**.signsReadings"] and mix["**.batchSize"] == 1:
                mix.signature = SIGNATURES[scheme]

    def protocol(self, mix):
        protocols = ["coap", "coap-dtls", "coap-oscore"]
        protocols += ["mqtt-sn"] * (mix.traffic in ("push", "notification") or self.blind())
        has_pattern = mix.traffic in ("pull", "push", "notification", "control")
        if (has_pattern or self.blind()) and self.chance(0.3):
            mix.text("**.protocol", self.choice(protocols))

    def updates(self, mix):
        if self.chance(0.2) and (mix["**.dataVia"] != '"beacon"' or self.blind()):
            mix["**.updates"] = True
            mix.text("**.image", self.choice(["femto-container", "rbpf"]))
            if self.chance(0.4):
                mix.text("**.delivery", "multicast")

    def flows(self, mix):
        if not self.chance(0.35):
            return
        patterns = [each for each in PACKETS if each != "peer" or self.sites > 1]
        if mix["**.protocol"] and not self.blind():
            patterns = ["push", "notification"]
        mix.flows = self.choices(
            [each for each in patterns if each != "multicast"], k=self.randint(1, 3)
        )
        mix["**.numFlows"] = len(mix.flows)
        for index, pattern in enumerate(mix.flows):
            key = f"**.flow[{index}]."
            mix.text(key + "traffic", pattern)
            for packet in ("interest", "data", "indication"):
                in_beacon = mix.link_layer == "dsme" and packet in PACKETS[pattern][1]
                ways = ["cap", "cfp"] * 3 + ["indirect"] * (in_beacon and not mix["**.scheme"])
                mix.text(f"{key}{packet}Via", self.choice(ways))
            if self.chance(0.4):
                mix.text(key + "nodes", self.choice(["1", f"1..{self.nodes}", f"{self.nodes}"]))
            mix[key + "priority"] = self.randint(0, 2)
            mix[key + "deadline"] = self.choice(["inf s", "5s", "60s"])
            if self.chance(0.3):
                mix[key + "payloadSize"] = "intuniform(1B, 20B)"
            arrivals = self.choice(["poisson", "poisson", "periodic", "burst"])
            mix.text(key + "arrivals", arrivals)
            if arrivals != "poisson":
                # Only a burst that is spread out is a light load.
                mix[key + "jitter"] = "600s" if mix.lossless else "2s"

    def policies(self, mix):
        for key, types in {
            "**.accessPolicy": ["AdaptiveAccess"],
            "**.strategy": ["BestRouteStrategy"],
            "**.scheduler": ["DemandScheduler"],
            "**.queuePolicy": ["DeadlineQueue"],
        }.items():
            if self.chance(0.15):
                mix.text(f"{key}.typename", self.choice(types))
        if self.gateways == 1 and self.chance(0.1):
            mix["**.gateway*.address"] = 100

    def consumers(self, mix):
        if self.chance(0.2):
            mix["**.node[*].app.retransmissions"] = self.randint(1, 2)
        if mix.traffic == "fetch" and self.chance(0.3):
            mix.text("**.popularity", self.choice(["uniform", "zipf"]))
            mix["**.catalogueSize"] = 20
        if not mix.lossless and self.chance(0.3):
            mix["**.interestLifetime"] = f"{self.choice([5, 60, 600])}s"
            mix["**.hopRetransmissions"] = self.randint(0, 2)
            mix["**.pitCapacity"] = self.choice([-1, 2])
            mix.text("**.pitOverflow", self.choice(["drop", "overwrite"]))

    def load(self, mix):
        # Every node's item, in all of its frames, gets many beacon intervals to itself.
        slowness = 2 ** (mix.spreading_factor - 7)
        frames = 1 + SIGNATURES.get((mix["**.scheme"] or "").strip('"'), 0) // 200
        light = (
            600
            * (1 + len(mix.flows))
            * self.nodes
            * frames
            * slowness
            * (4 if self.in_beacon(mix) else 1)
        )
        interval = light if mix.lossless else self.choice([5, 30, 120, light])
        mix["*.interval"] = f"{interval}s"
        # However rare, requests that all nodes make at once are a heavy load for a CAP.
        in_slots = mix["**.interestVia"] == '"cfp"' and not mix["**.interestAddressing"]
        burst = mix.traffic == "multicast" and self.nodes > 1 and mix.link_layer == "dsme"
        mix.light = not (burst and (not in_slots or frames > 1))
        mix["*.numItems"] = items = 40
        start = 3600 * slowness if mix.lossless or self.chance(0.5) else 0
        mix["**.startTime"] = f"{start}s"
        if mix["**.updates"]:
            mix["**.campaignStart"] = f"{start + interval}s"
        span = interval * items / (self.nodes * self.sites * (1 + len(mix.flows)))
        self.span = (start, start + span)
        if self.chance(0.2):
            mix["warmup-period"] = f"{start + span / 10:.0f}s"
        if not mix.lossless and self.chance(0.2):
            mix["sim-time-limit"] = f"{self.uniform(*self.span):.3f}s"

    def faults(self, mix):
        if mix.lossless:
            return
        mix["**.frameLoss"] = self.choice([0, 0.05, 0.3])
        if self.kind != "Star" and self.chance(0.3):
            mix["**.loss"] = 0.1
        if self.kind != "Internet" and self.chance(0.2):
            mix["*.numInterferers"] = 1
            mix["**.pause"] = "exponential(30s)"
        if self.chance(0.2):
            mix["**.spacing" if self.kind != "Campus" else "**.radius"] = "80m"
        for station in ("node[0]", "gateway*"):
            if self.chance(0.25):
                off = self.uniform(*self.span)
                length = self.choice([0.001, 1, 60, 1800])
                mix.text(f"**.{station}.outages", f"{off:.3f}s..{off + length:.3f}s")

    def profile(self, mix):
        if (mix.link_layer == "dsme" or self.blind()) and self.chance(0.25):
            mix.text("**.profile", "opendsme")


def mix_of(seed):
    return Mixer(seed).mix
