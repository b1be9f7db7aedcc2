"""CPU time per transmitted frame, set-up included, for 10, 100 and 1,000 gateways."""

import tempfile

from _measure import first_run, measure

from loraicn import paths


def cost_per_frame(config: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        cost = measure("run", paths.SIMULATIONS / "city/omnetpp.ini", "-c", config, "-o", folder)
        frames = int(first_run(folder)["frames_sent"])
    print(
        f"{config:8} {frames:10,} frames {cost.cpu:5.1f} s {cost.megabytes:5,.0f} MB",
        f"{1e6 * cost.cpu / frames:5.1f} us per frame",
    )
    return cost.cpu / frames


def main() -> None:
    district = cost_per_frame("District")
    for config in "City", "Region":
        print(f"{'':8} a frame costs {cost_per_frame(config) / district:.2f} times the district's")


if __name__ == "__main__":
    main()
