import pytest

from proxygap.backends.sandbox.isolation import Isolation
from proxygap.backends.workers.server import CannotServe


@pytest.fixture(scope="session")
def isolation():
    try:
        Isolation([])
    except CannotServe as error:
        pytest.skip(str(error))
