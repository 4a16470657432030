from argparse import ArgumentParser, Namespace

from hierparse.commands._output import print_json, print_text, table
from hierparse.errors import HierparseError
from hierparse.evaluation.report.plots import plot_word_map, require_plot_name, save_figure
from hierparse.evaluation.word_map import Embed, map_unknown_words
from hierparse.inference import word_vectors
from hierparse.treebank.conll import read_treebank


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("gold", metavar="GOLD", help="a treebank with the words to plot and their UPOS")
    add("--train", required=True, help="the training file, whose words are left out")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("-m", "--model", help="a tagger or parser, whose embedder is used")
    source.add_argument("--vectors", help="a file of word vectors")
    source.add_argument("--elmo", help="a biLM, in any format that ELMO_PATH takes")
    add("--layer", type=int, help="the biLM's layer (default: 0, the character CNN's output)")
    add("--part", help="one part of the model's embedder, such as elmo or characters")
    add("--prototypes", nargs="+", default=[], metavar="WORD", help="words to label in the plot")
    add(
        "-o",
        "--output",
        metavar="PLOT",
        required=True,
        help="the plot to write, as .svg, .png or .pdf",
    )
    add(
        "--max-words",
        type=int,
        default=2000,
        help="plot a random sample of this many words (default: 2000)",
    )
    add("--seed", type=int, default=0, help="the seed of the sample and the map (default: 0)")
    add("--json", action="store_true", help="print JSON, with each point")


def run(arguments: Namespace) -> None:
    require_plot_name(arguments.output)
    if arguments.part and not arguments.model:
        raise HierparseError("--part goes with --model")
    if arguments.layer is not None and not arguments.elmo:
        raise HierparseError("--layer goes with --elmo")
    if arguments.max_words < 3 or arguments.seed < 0:
        raise HierparseError("--max-words must be at least 3, and --seed not negative")
    gold, train = list(read_treebank(arguments.gold)), list(read_treebank(arguments.train))
    result = map_unknown_words(
        gold, train, _embedder(arguments), arguments.prototypes, arguments.max_words, arguments.seed
    )
    save_figure(plot_word_map(result), arguments.output)
    if arguments.json:
        print_json(result)
        return
    rows = [
        ["words drawn", len(result["points"])],
        ["words without a vector", result["without_vector"]],
        ["nearest neighbours with the same UPOS (%)", result["neighbour_agreement"]],
    ]
    print_text(table(rows))


def _embedder(arguments: Namespace) -> Embed:
    if arguments.model:
        return word_vectors.from_model(arguments.model, arguments.part)
    if arguments.elmo:
        return word_vectors.from_bilm(arguments.elmo, arguments.layer or 0)
    return word_vectors.from_vector_file(arguments.vectors)
