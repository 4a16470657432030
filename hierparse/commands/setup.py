import sys
from argparse import ArgumentParser, Namespace

from hierparse import environment


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Works in pip and uv environments, and is harmless to repeat."


def run(arguments: Namespace) -> None:
    environment.stop_nltk_download()
    installed = environment.install_training_extra() + environment.install_allennlp()
    environment.check_torchvision()
    note = f"Installed {', '.join(installed)}." if installed else "AllenNLP is installed."
    print(note, file=sys.stderr)
