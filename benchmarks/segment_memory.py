"""The segment parser's peak memory on one long sentence, each case in a process of its own.

python -m benchmarks.segment_memory ARCHIVE
"""

import multiprocessing
import resource
import sys

from benchmarks.records import commit, hardware, save_result
from hierparse.inference.archives import load_predictor
from hierparse.treebank.sentence import Sentence

CASES = [("parse", 10), ("parse", 1200), ("train", 10), ("train", 600), ("train", 1200)]


def peak_megabytes(archive: str, job: str, words: int) -> int:
    predictor = load_predictor(archive, cuda_device=-1)
    from allennlp.data import Batch

    model = predictor.model
    columns = {"head": list(map(str, range(words))), "deprel": [model.relations.labels[0]] * words}
    columns |= {"upos": ["X"] * words, "xpos": ["X"] * words}
    sentence = Sentence.from_words([f"w{number}" for number in range(words)], columns)
    if job == "parse":
        predictor.annotate([sentence])
    else:
        batch = Batch([predictor.scorer.to_instance(sentence)])
        batch.index_instances(model.vocab)
        model.warm_up_left.zero_()
        model.train()(**batch.as_tensor_dict())["loss"].backward()
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024  # kilobytes on Linux


def main(archive: str) -> None:
    peaks = {}
    for job, words in CASES:
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            peaks[f"{job}_{words}"] = pool.apply(peak_megabytes, (archive, job, words))
    save_result("segment_memory", {"commit": commit(), "hardware": hardware(), "megabytes": peaks})


if __name__ == "__main__":
    main(sys.argv[1])
