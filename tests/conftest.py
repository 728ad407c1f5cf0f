import pytest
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
