from concurrent.futures import ThreadPoolExecutor

from tests.kafka.commands import on, sakuin
from tests.kafka.workers import WorkerProcess


def test_wait_outlasts_the_restart_of_the_only_worker(cluster, model_dir, tmp_path):
    with WorkerProcess(cluster, model_dir, tmp_path / "state") as worker:
        worker.wait_ready().wait_caught_up()
        worker.stop()
        late = sakuin("status", *on(cluster), "--wait", "1s", check=False)
        assert "No worker is publishing" in late.stderr
        with ThreadPoolExecutor(1) as shell:
            waiting = shell.submit(sakuin, "status", *on(cluster), "--wait", "2m")
            worker.start()
            assert "No workers" not in waiting.result().stdout


def test_wait_is_not_fooled_by_a_killed_workers_last_heartbeat(cluster, model_dir, tmp_path):
    with WorkerProcess(cluster, model_dir, tmp_path / "state") as worker:
        worker.wait_ready().wait_caught_up()
        worker.kill()
        assert sakuin("status", *on(cluster), "--wait", "1s", check=False).returncode
