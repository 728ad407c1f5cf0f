import threading
from http.server import ThreadingHTTPServer

import pytest
from echo import Echo
from hypothesis import HealthCheck, settings
from support import engine_named

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=300,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(params=["compiled", "python"], scope="session")
def engine(request):
    return engine_named(request.param)


@pytest.fixture(scope="session")
def echo_url():
    with ThreadingHTTPServer(("127.0.0.1", 0), Echo) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
