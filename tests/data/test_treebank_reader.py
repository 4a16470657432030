import functools
import http.server
import shutil
import threading

import pytest
from allennlp.common.checks import ConfigurationError
from allennlp.data.dataset_readers import WorkerInfo

from hierparse.data.loaders import CostBatchSampler
from hierparse.data.treebank_reader import TreebankReader
from tests.support import DEV, ROOT, TRAIN


def ids(reader, path):
    return [instance["sentences"].metadata.comments[0] for instance in reader.read(path)]


def test_reads_globs_and_lists():
    both = ids(TreebankReader(), DEV) + ids(TreebankReader(), TRAIN)
    assert len(both) == 38
    assert ids(TreebankReader(), ROOT / "fixtures/*.conllu") == both
    assert ids(TreebankReader(), [DEV, TRAIN]) == both


def test_reads_a_url(tmp_path, monkeypatch):
    import cached_path

    monkeypatch.setattr("cached_path.common.CACHE_DIRECTORY", cached_path.get_cache_dir())
    cached_path.set_cache_dir(tmp_path / "cache")
    shutil.copy(DEV, tmp_path)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            found = ids(TreebankReader(), f"http://127.0.0.1:{server.server_port}/dev.conllu")
        finally:
            server.shutdown()
    assert found == ids(TreebankReader(), DEV)


def test_fractions_are_seeded_and_nest():
    small, large = (ids(TreebankReader(fraction=f, seed=1), TRAIN) for f in (0.2, 0.5))
    assert (len(small), len(large)) == (6, 15)
    assert set(small) < set(large)
    assert small == ids(TreebankReader(fraction=0.2, seed=1), TRAIN)
    assert small != ids(TreebankReader(fraction=0.2, seed=2), TRAIN)
    with pytest.raises(ConfigurationError, match="fraction"):
        TreebankReader(fraction=20)


def test_shards_share_out_the_same_fraction():
    shards = []
    for worker in range(2):
        reader = TreebankReader(fraction=0.5)
        reader._set_worker_info(WorkerInfo(2, worker))
        shards += ids(reader, TRAIN)
    assert sorted(shards) == sorted(ids(TreebankReader(fraction=0.5), TRAIN))


def test_an_epoch_holds_every_sentence_equally_often():
    instances = list(TreebankReader().read(TRAIN))
    once = sum(CostBatchSampler(40).get_batch_indices(instances), [])
    assert sorted(once) == list(range(30))
    repeated = list(CostBatchSampler(1000, min_batches=3).get_batch_indices(instances))
    assert sorted(sum(repeated, [])) == sorted(once * 3)


@pytest.mark.parametrize(("large", "batches"), [(10, 30), (120, 60), (160, 69), (750, 150)])
def test_an_epoch_grows_with_the_square_root_of_a_small_treebank(large, batches):
    instances, sampler = list(TreebankReader().read(TRAIN)), CostBatchSampler(1, True, 1, large)
    seen = sum(sampler.get_batch_indices(instances), [])
    assert len(seen) == sampler.get_num_batches(instances) == batches
    assert {seen.count(index) for index in range(30)} == {batches // 30, -(-batches // 30)}
