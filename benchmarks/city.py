"""CPU time per transmitted frame, set-up included, for 10 gateways and for 100."""

import tempfile

from _measure import first_run, measure

from loraicn import paths


def cost_per_frame(config: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        cost = measure("run", paths.SIMULATIONS / "city/omnetpp.ini", "-c", config, "-o", folder)
        frames = int(first_run(folder)["frames_sent"])
    print(
        f"{config:8} {frames:9,} frames {cost.cpu:5.1f} s {cost.megabytes:4.0f} MB",
        f"{1e6 * cost.cpu / frames:5.1f} us per frame",
    )
    return cost.cpu / frames


def main() -> None:
    district, city = cost_per_frame("District"), cost_per_frame("City")
    print(f"a frame of the city costs {city / district:.2f} times one of the district")


if __name__ == "__main__":
    main()
