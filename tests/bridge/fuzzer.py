"""A seeded source of frames that a bridge does not expect."""

import itertools
import random
import struct

import strangers as s
from desk import COMMON
from strangers import BROADCAST, RECORDED, tlv, with_fcs

from loraicn.bridge.radios.radio import Received

_WORDS = ("reg", "n0", "001", "002", "1", "2", "h", "RNP", "RPT", "xid", "0", "17", "999999999", "")
_KEYWORDS = (b"RNP", b"note", b"do", b"all", b"cert")
_CONTENTS = (b"ACK\0", b"NCK", b"WAIT+3\0", b"WAIT+-1", b"WAIT+1e400", b"WAIT+9999999", b"")


class Fuzzer:
    """Hands frames straight to the radios of a desk, whether those listen, sense or send."""

    def __init__(self, desk, seed, count):
        self._desk, self._random = desk, random.Random(seed)
        self._train = []
        self.count = 0
        gaps = (
            self._pick(0, 0.001, 0.02, 0.1, 0.4, 2) * self._random.expovariate(1)
            for _ in range(count)
        )
        self.times = list(itertools.accumulate(gaps))

    def start(self):
        chance, pending = self._random, iter(self.times)

        def strike():
            self.count += 1
            radio = chance.choice(self._desk.sides).radio
            age = chance.choice((0, 0, 0, 0.05, 3)) * chance.random()
            power = chance.uniform(-140, 0)
            radio.events.append(Received(self.frame(), self._desk.time - age, COMMON, power, 0))
            if (time := next(pending, None)) is not None:
                self._desk.at(time, strike)

        self._desk.at(next(pending), strike)

    def frame(self):
        if self._train and self._random.random() < 0.7:
            return self._train.pop(0)
        makers = (
            self._noise, self._recorded, self._overheard, self._overheard, self._packet_frame,
            self._packet_frame, self._packet_frame, self._fragment, self._beacon, self._command,
            self._command, self._acknowledgement,
        )  # fmt: skip
        frame = self._random.choice(makers)()
        return with_fcs(self._mutated(frame[:-2])) if self._random.random() < 0.25 else frame

    def _pick(self, *choices):
        return self._random.choice(choices)

    def _number(self, bits):
        return self._pick(0, 1, 2, 3, 7, 2**bits - 1, self._random.getrandbits(bits)) % 2**bits

    def _bytes(self, most):
        return self._random.randbytes(self._random.randint(0, most))

    def _address(self):
        return self._pick(0, 0, 0, 1, 1, 2, 3, 0x0A0B, 0xFFFE, BROADCAST, self._number(16))

    def _ends(self):
        stranger = self._random.getrandbits(16)
        return self._pick(
            (1, 0), (2, 0), (0, 1), (0, 2), (0, BROADCAST), (stranger, 0), (stranger, 0),
            (self._address(), self._address()),
        )  # fmt: skip

    def _mutated(self, original):
        result = bytearray(original)
        for _ in range(self._random.randint(1, 3)):
            place = self._random.randint(0, len(result))
            result[place : place + self._pick(0, 1, 1, 1, 200)] = self._pick(
                b"", bytes([self._number(8)]), bytes([self._number(8)]), self._bytes(4)
            )
        return bytes(result[:253])

    def _noise(self):
        return self._pick(bytes, with_fcs)(self._bytes(self._pick(8, 125, 253)))

    def _recorded(self):
        frame = self._random.choice(list(RECORDED.values()))[:-2]
        if self._random.random() < 0.8:
            frame = frame.replace(b"\x0b\x0a", b"\0\0").replace(b"\x02\x01", b"\x01\0", 1)
        return with_fcs(frame)

    def _overheard(self):
        recent = self._desk.bursts[-50:]
        return self._random.choice(recent).frame if recent else b""

    def _acknowledgement(self):
        last = self._desk.bursts[-1].frame[2] if self._desk.bursts else 0
        return s.acknowledgement(self._pick(last, self._number(8)))

    def _framed(self, payload, kind=s.DATA, ends=None):
        source, destination = ends or self._ends()
        sequence, ack = self._random.getrandbits(8), self._random.random() < 0.6
        return s.frame(source, destination, payload[:240], sequence, kind, ack)

    def _name(self):
        def component():
            return self._pick(
                self._pick(*_WORDS),
                self._number(self._pick(6, 32)),
                tlv(0x20, self._pick(*_KEYWORDS)),
                tlv(self._number(8), self._bytes(9)),
                f"{self._random.getrandbits(32):x}",
            )

        start = self._pick(
            (), ("reg",), ("reg", "n0"), ("n0", "001"), ("n0", "002"), ("1",), ("h",), ("RNP",),
            ("RPT", "1"), ("localhost", "nfd"),
        )  # fmt: skip
        return s.name(*start, *(component() for _ in range(self._pick(0, 1, 1, 1, 2, 4))))

    def _interest(self):
        fields = (
            tlv(0x21), tlv(0x12), tlv(0x0C, self._bytes(9)), tlv(0x22, self._bytes(1)),
            tlv(0x24, self._bytes(9)), tlv(0x2E, self._bytes(9)),
        )  # fmt: skip
        more = b"".join(each for each in fields if self._random.random() < 0.2)
        return s.interest(self._name(), self._number(32), more)

    def _data(self, size=8):
        meta = self._pick(b"", b"", tlv(0x18, b"\3"), tlv(0x19, self._bytes(9)))
        return s.data(self._name(), self._pick(self._bytes(size), self._pick(*_CONTENTS)), meta)

    def _aggregate(self):
        def entry(asks):
            suffix = tlv(0x3A, self._number(32).to_bytes(4))
            rest = self._bytes(8)
            return bytes([len(suffix), *suffix, *bytes(4 * asks), len(rest), *rest])

        asks = self._pick(True, False)
        entries = b"".join(entry(asks) for _ in range(self._pick(0, 1, 3)))
        return tlv(0x87 if asks else 0x89, self._name() + entries)

    def _packet(self):
        return self._pick(
            self._interest, self._interest, self._interest, self._data, self._data, self._aggregate,
            lambda: tlv(0x85, self._name() + tlv(0x0A, self._bytes(4))),
            lambda: tlv(0x64, tlv(0x320, tlv(0x321, b"\x96")) + tlv(0x50, self._interest())),
            lambda: self._pick(b"\xfe\x10", b"\xfe\x30") + b"\x23n0001\xf0" + self._bytes(12),
        )()  # fmt: skip

    def _packet_frame(self):
        return self._framed(self._packet())

    def _fragment(self):
        packet, ends = self._pick(self._packet(), self._data(600)), self._ends()
        pieces = s.fragments(packet, self._pick(20, 60, 111), self._number(16))
        self._train = [self._framed(each, ends=ends) for each in pieces]
        return self._train.pop(0)

    def _beacon(self):
        anything = self._number(4), self._number(4), self._number(4)
        return s.beacon(
            self._address(),
            *self._pick((2, 2, 3), (2, 0, 3), (3, 0, 5), (3, 5, 5), anything),
            sequence=self._number(8),
            slot=self._pick(0, 0, self._number(16)),
            flags=self._pick(0, 0, 0x10, 0x40),
            payload=self._pick(b"", b"", self._packet()),
        )

    def _command(self):
        source, destination = ends = self._ends()
        sequence = self._random.getrandbits(8)
        cells = (self._pick(0, 1, 1, 1, 3) << self._random.randrange(112)).to_bytes(30, "little")
        cells = cells[: self._pick(14, 14, 14, 30, 2, 0)]
        block = struct.pack("<BH", len(cells), self._pick(0, 0, self._number(16))) + cells
        management = self._pick(1, 1, 9, 9, 0, 8, 2, 5, self._number(8))
        request = struct.pack("<BBBHB", 0x15, management, self._number(8), self._number(16), 0)
        answer = struct.pack(
            "<BBHH", self._pick(0x16, 0x17), management, destination, self._number(16)
        )
        return self._pick(
            s.association_request(source, destination, sequence),
            s.association_response(source, destination, self._pick(0, 0, 1), sequence),
            self._framed(request + block, s.COMMAND, ends),
            self._framed(answer + block, s.COMMAND, (source, BROADCAST)),
            self._framed(struct.pack("<BH", self._pick(0x1A, 0x1B), self._number(16)), s.COMMAND),
            self._framed(bytes([self._pick(3, 7, self._number(8))]) + self._bytes(2), s.COMMAND),
        )
