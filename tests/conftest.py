import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Under nohup or in the background these are ignored, and the commands that tests signal would
# inherit that. A handler that does nothing is not inherited.
for number in (signal.SIGHUP, signal.SIGINT):
    if signal.getsignal(number) is signal.SIG_IGN:
        signal.signal(number, lambda *_: None)


@pytest.fixture(scope="session")
def data():
    """The folder of third-party word lists, samples and grids, which the project cannot ship."""
    folder = os.environ.get("CPSOLVE_DATA")
    if not folder:
        pytest.skip("CPSOLVE_DATA does not name a folder of third-party word lists")
    return Path(folder).resolve()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI provides all that the tests need, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("CPSOLVE_FORBID_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"skipped, though CPSOLVE_FORBID_SKIPS is set: {report.longrepr}"
    return report
