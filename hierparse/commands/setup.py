import sys
from argparse import ArgumentParser, Namespace

from hierparse.environment import install_allennlp, stop_nltk_download


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Works in pip and uv environments, and is harmless to repeat."


def run(arguments: Namespace) -> None:
    stop_nltk_download()
    installed = install_allennlp()
    note = f"Installed {' and '.join(installed)}." if installed else "AllenNLP is installed."
    print(note, file=sys.stderr)
