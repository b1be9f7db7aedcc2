"""The steps of a mix that add channels, a load that changes with time, and cache policies."""

from pathlib import Path

OWN_NED = Path(__file__).parent


def channels(mixer, mix):
    if mixer.kind != "Internet" or not mixer.chance(0.3):
        return
    mix.text("ned-path", OWN_NED)
    mix["network"] = "Shortcuts"
    if not mix.lossless:
        mix["**.channel.per"] = mixer.choice([0, 0.1])
        mix["**.channel.ber"] = mixer.choice([0, 1e-4])


def changing_load(mixer, mix):
    """It only falls, so that a light load stays light."""
    if mixer.chance(0.1):
        change = f"{mixer.uniform(*mixer.span):.0f}s"
        mix["**.gap"] = f"exponential(this.interval) * (simTime() < {change} ? 1 : 2)"


def caches(mixer, mix):
    if not mixer.chance(0.2):
        return
    admission = mixer.choice(["twoLru", "twoLru", "lcd", "probabilistic"])
    mix.text("**.admission", admission)
    mix.text("**.replacement", mixer.choice(["lru", "lfu", "fifo", "random"]))
    if admission == "twoLru":
        mix["**.nameCacheCapacity"] = mixer.choice([1, 5, 100])
    if not mix.lossless and mixer.chance(0.5):
        mix["**.cacheCapacity"] = 3


STEPS = channels, changing_load, caches
