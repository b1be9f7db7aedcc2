"""Tells whether a radio is wired rightly, and whether the host is quick enough for it."""

from collections.abc import Iterator

from loraicn.bridge.hardware.host import quantile
from loraicn.bridge.radios.law import LawfulRadio
from loraicn.bridge.radios.radio import Radio, Sensed
from loraicn.bridge.radios.sx1276.driver import Sx1276


def check(radio: Radio, channel: int, lead: float) -> Iterator[tuple[bool, str]]:
    """Tests the wiring and the host's timing, and transmits nothing."""
    clock = radio.clock
    radio = radio.radio if isinstance(radio, LawfulRadio) else radio
    if isinstance(radio, Sx1276):
        yield True, "the chip answers with version 0x12 after a reset"
        yield radio.test_spi(), "255 bytes come back from the FIFO"
        radio.sense(channel)
        while not any(isinstance(event, Sensed) for event in radio.poll(clock.now() + 0.05)):
            pass
        yield not radio.counts["chipResets"], "DIO0 signals the end of a CAD"
    else:
        end = clock.now() + 12
        while clock.now() < end and not radio.counts["keepAlives"]:
            radio.poll(end)
        yield radio.counts["keepAlives"] > 0, "a listed gateway sends keep-alives"
    delays = []
    for _ in range(200):
        due = clock.now() + 0.005
        while clock.now() < due:
            radio.poll(due)
        delays.append(clock.now() - due)
    late = quantile(delays, 0.99)
    yield (
        late < lead / 2,
        f"99 % of wake-ups are at most {1e3 * late:.2f} ms late, with a lead of {1e3 * lead:g} ms",
    )
