import sys
import tempfile
from pathlib import Path

import click

from tests.chaos import cluster, failovers, storm


@click.command()
@click.option("--kills", default=100)
@click.option("--failovers", "planned", default=5, help="Planned ones, by SENTINEL FAILOVER.")
@click.option("--cuts", default=5, help="Of the primary from its replicas and Sentinels.")
@click.option("--cluster", "rounds", default=3, help="Rounds of upsets to a Redis Cluster.")
@click.option("--seed", default=1)
@click.option("--drop-a-write", is_flag=True, help="Show that the check can fail.")
def main(kills, planned, cuts, rounds, seed, drop_a_write):
    faults = []
    if kills or drop_a_write:
        faults += report(storm.run, kills, seed, drop_a_write)
    if planned or cuts:
        faults += report(failovers.run, planned, cuts, seed)
    if rounds:
        faults += report(cluster.run, rounds, seed)
    sys.exit(bool(faults))


def report(run, *arguments):
    with tempfile.TemporaryDirectory() as folder:
        figures, faults = run(Path(folder), *arguments)
    for name, figure in figures.items():
        print(f"{name}: {figure}")
    print(f"faults: {len(faults)}", *faults, sep="\n")
    return faults


main()
