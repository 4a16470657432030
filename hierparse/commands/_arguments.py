"""Single arguments that several commands take."""

from argparse import ArgumentParser


def add_encoding_argument(parser: ArgumentParser) -> None:
    help_text = "the input's encoding if it is not UTF-8, such as cp1252"
    parser.add_argument("--encoding", help=help_text)


def add_device_argument(parser: ArgumentParser) -> None:
    help_text = "the GPU's number, or -1 for the CPU (default: the first GPU, if any)"
    parser.add_argument("--cuda-device", type=int, help=help_text)


def add_overrides_argument(parser: ArgumentParser) -> None:
    help_text = "changes to the config, as in `allennlp train`"
    parser.add_argument("--overrides", default="", metavar="JSON", help=help_text)
