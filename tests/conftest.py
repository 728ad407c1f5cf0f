import os
import threading
from http.server import ThreadingHTTPServer

import pytest
from echo import Echo
from hypothesis import HealthCheck, settings
from staleness import stale_modules
from support import ROOT, engine_named

import tagfeed

PURE = os.environ.get("TAGFEED_PURE_PYTHON", "") not in ("", "0")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=300,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_sessionstart():
    if not PURE and (stale := stale_modules(ROOT / "src" / "tagfeed", tagfeed.__path__[0])):
        raise pytest.UsageError(
            f"these compiled modules are missing or older than their source: {', '.join(stale)}. "
            "Run `python setup.py -q build_ext -i`, or set TAGFEED_PURE_PYTHON=1."
        )


@pytest.fixture(params=["python"] if PURE else ["compiled", "python"], scope="session")
def engine(request):
    return engine_named(request.param)


@pytest.fixture(scope="session")
def echo_url():
    with ThreadingHTTPServer(("127.0.0.1", 0), Echo) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
