import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import distributed

from hierparse import Parser
from hierparse.commands import main
from hierparse.inference.cluster import open_cluster
from hierparse.treebank.conll import read_treebank
from hierparse.treebank.running_text import running_text
from tests.support import TRAIN, run


def test_a_killed_worker_changes_nothing(joint_export):
    sentences = list(read_treebank(TRAIN)) * 350
    local = distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )
    with local, distributed.Client(local, set_as_default=False) as client:
        with open_cluster([joint_export], local.scheduler_address) as cluster:
            victim = min(client.run(os.getpid).values())
            results = cluster.annotate(sentences)
            first = next(results)
            os.kill(victim, signal.SIGKILL)
            parsed = [first, *results]
            assert victim not in client.run(os.getpid).values()
        client.wait_for_workers(2)
        plugins = client.run(lambda dask_worker: list(dask_worker.plugins))
        assert not any("hierparse" in name for names in plugins.values() for name in names)
    assert parsed == list(Parser.load(joint_export).annotate(sentences[:30])) * 350


def test_a_cluster_writes_what_one_process_writes(joint_export, tmp_path):
    (text := tmp_path / "news.txt").write_text(f"{running_text(read_treebank(TRAIN))}\n" * 3)
    command = ["parse", "-m", str(joint_export), str(text), str(TRAIN), "--offsets", "--output-dir"]
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with distributed.LocalCluster(n_workers=2, processes=False, **options) as local:
        result = run(
            "hierparse", *command, tmp_path / "out", "--scheduler", local.scheduler_address
        )
    assert main([*command, str(tmp_path / "one")]) == 0 and result.stderr == ""
    out, one = (
        [p.read_text() for p in sorted(tmp_path.glob(f"{n}/**/*.conllu"))] for n in ("out", "one")
    )
    assert out == one and len(one) == 2


def test_a_worker_answers_while_its_model_loads(monkeypatch):
    is_loading, may_finish, load = threading.Event(), threading.Event(), Parser.load

    def slow_load(*models, **options):
        is_loading.set()
        assert may_finish.wait(60)
        return load(*models, **options)

    monkeypatch.setattr(Parser, "load", slow_load)
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with (
        distributed.LocalCluster(n_workers=1, processes=False, **options) as local,
        distributed.Client(local) as client,
        open_cluster(scheduler=local.scheduler_address) as cluster,
        ThreadPoolExecutor(1) as pool,
    ):
        parsed = pool.submit(list, cluster.annotate(read_treebank(TRAIN)))
        assert is_loading.wait(60) and list(client.run(int).values()) == [0]
        may_finish.set()
        assert len(parsed.result()) == 30
