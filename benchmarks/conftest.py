from pathlib import Path
from types import SimpleNamespace

import pytest
import report

RESULTS = SimpleNamespace(seconds={}, notes=[])


def pytest_addoption(parser):
    parser.addoption("--chart", type=Path, help="write the goals as an SVG chart to this path")


@pytest.fixture
def results():
    return RESULTS


def pytest_terminal_summary(terminalreporter, config):
    terminalreporter.section("ratios")
    for line in [*report.table(RESULTS.seconds), "", *RESULTS.notes]:
        terminalreporter.line(line)
    if config.getoption("chart"):
        config.getoption("chart").write_text(report.chart(RESULTS.seconds), "utf-8")
