"""LoRaWAN's data rates, and class C."""

from effects.effect import Effect
from effects.layers.baselines import CLASS_B, DOWNLINK, UPLINK
from effects.measures import duration, latencies, of_first, total
from support import airtime

CLASS_C = f'{DOWNLINK}; **.deviceClass = "C"'
#: A request is one byte in a frame of 13.
REQUEST = 14
#: A device starts at SF12, and arrives 20 dB above that sensitivity.
ADAPTING = (
    f"{UPLINK}; **.adr = true; **.spreadingFactor = 12; **.referenceLoss = 131dB; "
    "**.referenceDistance = 2m; *.numItems = 22; *.interval = 5min"
)
factor = total("station:spreading_factor", "node")


def request(run):
    return duration(next(each for each in run.sent(by="gateway") if "eacon" not in each.label))


# fmt: off
EFFECTS = [
    # A class C device hears a request at once, and answers at once.
    Effect("LoRaWanMac.deviceClass", f"{DOWNLINK}; **.pollInterval = inf s",
           lambda run: [each < 0.2 for each in latencies(run)], {"A": [], "C": [True]}),
    Effect("LoRaWanMac.rx2SpreadingFactor", CLASS_C, of_first(duration, "", "gateway"),
           {0: airtime(REQUEST), 12: airtime(REQUEST, 12)}),
    Effect("LoRaWanMac.pingSpreadingFactor", CLASS_B,
           request, {0: airtime(REQUEST), 9: airtime(REQUEST, 9)}),
    # Each 3 dB beyond the margin is one step.
    Effect("LoRaWanDevice.adr", ADAPTING,
           factor, {False: 12, True: 9}),
    Effect("LoRaWanGateway.adrMargin", ADAPTING,
           factor, {"10dB": 9, "16dB": 11, "19dB": 12}),
    Effect("LoRaWanGateway.adrHistory", ADAPTING,
           factor, {20: 9, 30: 12}),
]
