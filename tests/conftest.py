import gc

import pytest


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    """Tests neither read nor fill the cache of whoever runs them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VERIFY_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True, scope="module")
def cheap_collections():
    """The package's caches grow through a run of the tests, and each full collection would walk them all again."""
    yield
    gc.collect()
    gc.freeze()
