import sys
from contextlib import ExitStack

import pytest

from tests.kafka.worker.story import TOP, Story
from tests.kafka.workers import WorkerProcess


@pytest.fixture
def story(sample, model, model_dir):
    return Story(sample, model, model_dir)


@pytest.fixture
def start(cluster, model_dir, tmp_path):
    """Starts a worker on the state folder of that name. All are killed when the test ends."""
    workers = []
    with ExitStack() as stack:

        def start(name="first", *options, cluster=cluster, model_dir=model_dir, **settings):
            state = tmp_path / name
            worker = WorkerProcess(cluster, model_dir, state, "--top", TOP, *options, **settings)
            workers.append(worker)
            return stack.enter_context(worker)

        yield start
    for worker in workers:
        print(f"{worker.state.name}:\n{worker.log()[-6000:]}", file=sys.stderr)
