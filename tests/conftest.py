from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture
def hitters():
    return pd.read_csv(ROOT / "data" / "Hitters.csv", index_col=0)


@pytest.fixture(scope="session")
def dask_client():
    """Two worker processes on loopback."""
    from distributed import Client, LocalCluster

    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster, set_as_default=False) as client:
        yield client
