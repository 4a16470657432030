"""The English model that comes with the package. MODEL_CARD.md describes it."""

from pathlib import Path

BUNDLED_MODEL = Path(__file__).with_name("english.hierparse")
# The same model as an archive, because an export cannot be fine-tuned.
BUNDLED_ARCHIVE = Path(__file__).with_name("english.tar.gz")
