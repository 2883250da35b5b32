import subprocess
from contextlib import suppress

import pytest

from karawan.core.settings import Settings
from karawan.runtime.startup import open_campaign
from tests.support.factory import Factory
from tests.support.processes import Command, Server, environment, eventually
from tests.support.traffic import Traffic


@pytest.fixture
def small_disk(tmp_path):
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=150m", "tmpfs", tmp_path], capture_output=True
    ).returncode:
        pytest.skip("this user may not mount a small disk")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def test_a_full_disk_refuses_takes_and_loses_none(small_disk):
    folder, ballast = small_disk / "campaign", small_disk / "ballast"
    with (
        Server(Command(environment(data_dir=folder))) as server,
        open_campaign(Settings(data_dir=folder)) as context,
    ):
        make = Factory(context)
        for _ in range(100):
            make.prompt()
        with Traffic(make, [server.url], volunteers=3, reviewers=1).flowing() as traffic:
            traffic.wait_for_more()
            with suppress(OSError), ballast.open("wb", buffering=0) as file:
                while file.write(bytes(1 << 16)):
                    pass
            eventually(lambda: traffic.refusals[503] >= 6)
            ballast.unlink()
            traffic.wait_for_more()
        traffic.check()
