"""The cost of signatures."""

from effects.effect import Between, Effect, Refused
from effects.measures import delivered, latency, of_first, of_frames, size, total
from effects.scenarios import AT_ONCE, BURST, INTERNET, LATE
from support import DATA_SIZE, INTEREST_AIRTIME, airtime

#: Ed25519 has 64 bytes, and takes 17 ms to sign and 40 ms to verify at 19.8 mW.
SIGNING = f'{AT_ONCE}; **.scheme = "Ed25519"'
VERIFYING = f'{SIGNING}; *.traffic = "fetch"'
FROM_HOST = f'{INTERNET}; *.traffic = "fetch"; **.scheme = "Ed25519"'
SECOND_SENSOR = (
    '*.node[0].numExtraApps = 1; **.extraApp[0].typename = "Publisher"; '
    '**.extraApp[0].prefix = "/own"; **.extraApp[0].interval = 1s'
)
ENCRYPTS = '**.protection = "sign-then-encrypt"; **.encryptTime = 1s; **.decryptTime = 2s'
SIGNED_SIZE = DATA_SIZE + 64
#: A header of 20 bytes, and the reading's 4 bytes grow to a block of 16.
SEALED_SIZE = DATA_SIZE + 48 + 20 + 12
SEALING, OPENING = (f"{each}; {ENCRYPTS}; **.signatureSize = 48B" for each in (SIGNING, VERIFYING))
FETCH_TIME = INTEREST_AIRTIME + airtime(SIGNED_SIZE)

sizes = of_frames(size, "Data")
energy = total("processingEnergy:last")


def time_to_sign(run):
    return run.sent("Data")[0].start - 10


def bytes_and_time(run):
    return [sizes(run)[0] - DATA_SIZE, time_to_sign(run)]


# fmt: off
EFFECTS = [
    # A scheme brings the size of its signature and its time (Zandberg, Tables 3.2 and 3.4).
    Effect("Stack.scheme", SIGNING, bytes_and_time,
           {"": [0, 0], "Ed25519": [64, 0.017], "EcdsaP256": [64, 0.294]}),
    Effect("Stack.signsReadings", SIGNING,
           sizes, {True: [SIGNED_SIZE], False: [DATA_SIZE]}),
    # It also covers a reading inside an Interest, and the packets of further applications.
    Effect("Stack.signsReadings", f'{SIGNING}; *.traffic = "notification"',
           of_first(size, "Interest"), {True: Between(49 + 64), False: 49}),
    Effect("Stack.signsReadings", f"{SIGNING}; {SECOND_SENSOR}",
           sizes, {True: [SIGNED_SIZE], False: [DATA_SIZE]}),
    # A host signs too. The name /h is two bytes shorter than /001.
    Effect("Host.scheme", FROM_HOST,
           of_first(size, "Data /h"), {"": DATA_SIZE - 2, "Ed25519": SIGNED_SIZE - 2}, on="*.host"),
    Effect("Host.signsReadings", FROM_HOST,
           of_first(size, "Data /h"), {False: DATA_SIZE - 2, True: SIGNED_SIZE - 2}, on="*.host"),
    Effect("Security.platform", SIGNING,
           time_to_sign, {"nrf52840": 0.017, "esp32": 0.021, "atmega1284p": Refused("published")}),
    # A station that is not constrained pays only the bytes.
    Effect("Security.isConstrained", SIGNING,
           bytes_and_time, {True: [64, 0.017], False: [64, 0]}),
    # The last Data of a batch has the signature.
    Effect("Security.batchSize", f"{SIGNING}; *.numItems = 6",
           sizes, {1: [SIGNED_SIZE] * 6, 3: [DATA_SIZE, DATA_SIZE, SIGNED_SIZE] * 2}),
    # Of a burst, the processor takes that many, the one in service included.
    Effect("Security.cryptoBacklog", f"{SIGNING}; {BURST}; **.queueCapacity = 30",
           delivered, {1: 1, 22: 22, 40: 30}),
    Effect("Security.signatureSize", SIGNING,
           sizes, {"64B": [SIGNED_SIZE], "8B": [DATA_SIZE + 8]}),
    # A registration carries a certificate: a keyword, and 9 bytes, the key and a signature.
    Effect("Security.publicKeySize",
           f"{SIGNING}; {LATE}; **.registration = true; **.signatureSize = 8B",
           of_first(size, "Interest /reg"), {"0B": 31, "32B": 31 + 8 + 9 + 32 + 8}),
    # Data waits for its signature, and at the other end for the verification.
    Effect("Security.signTime", SIGNING,
           time_to_sign, {"17ms": 0.017, "2s": 2.0}),
    Effect("Security.verifyTime", VERIFYING,
           latency, {"40ms": FETCH_TIME + 0.04, "2s": FETCH_TIME + 2}),
    # The energy is given, or is the time at the processor's power.
    Effect("Security.signEnergy", SIGNING,
           energy, {"nan mJ": 0.017 * 0.0198, "5mJ": 0.005}),
    Effect("Security.verifyEnergy", VERIFYING,
           energy, {"nan mJ": 0.04 * 0.0198, "5mJ": 0.005}),
    Effect("Security.processorPower", SIGNING,
           energy, {"100mW": 0.017 * 0.1, "nan mW": 0}),
    # Encryption adds its bytes, time and energy to those of the signature.
    Effect("Security.protection", SEALING,
           sizes, {"sign": [DATA_SIZE + 48], "sign-then-encrypt": [SEALED_SIZE]}),
    Effect("Security.encryptTime", SEALING,
           time_to_sign, {"1s": 1.017, "3s": 3.017, "nan s": Refused("time to encrypt")}),
    Effect("Security.decryptTime", OPENING, latency,
           {f"{each}s": INTEREST_AIRTIME + airtime(SEALED_SIZE) + 0.04 + each for each in (0, 2)}),
    Effect("Security.encryptEnergy", SEALING,
           energy, {"nan mJ": 1.017 * 0.0198, "5mJ": 0.017 * 0.0198 + 0.005}),
    Effect("Security.decryptEnergy", OPENING,
           energy, {"nan mJ": 2.04 * 0.0198, "5mJ": 0.04 * 0.0198 + 0.005}),
    # The node verifies the gateway's certificate, and then the Data.
    Effect("Security.verifyNeighbours", VERIFYING,
           latency, {False: FETCH_TIME + 0.04, True: FETCH_TIME + 0.08}),
]
