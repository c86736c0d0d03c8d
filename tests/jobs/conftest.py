import pytest

from tests.support.queueing import empty_the_queue
from workbench.jobs.queue.queue import Queue


@pytest.fixture
def queue(store):
    yield Queue(store.folder)
    empty_the_queue(store)
