from pathlib import Path

from setuptools import find_packages, setup

# All that parsing with an export, scoring and drawing a tree need. scripts/check_floors.sh tests
# the lowest releases that are allowed here.
RUNTIME = [
    "conllu>=4.4.2",
    "filelock>=3.3",
    "huggingface-hub>=0.10.1",
    "iso639-lang>=2.6",
    "jinja2>=3.1",
    "marisa-trie>=1.2",  # for simplemma, whose extra would pin it
    "markdown-it-py>=3",
    "mdit-py-plugins>=0.4.1",
    "numba>=0.60",
    "numpy>=1.26",
    "onnxruntime>=1.21.1",  # earlier releases let a stranger's export read local files
    "opencc>=1.1.9",
    "packaging>=22",
    "platformdirs>=3",  # likewise for simplemma
    "py3langid>=0.4",  # earlier releases know fewer languages
    "regex>=2023.3.23",
    "safetensors>=0.4",
    "sentencex>=1.0.11",
    "simplemma>=2",
    "tokenizers>=0.12.1,<1",  # 1.0 has another interface, and our transformers cannot use it
    "tqdm>=4.62",
    "xlsxwriter>=3.1",
]
EXTRAS = {
    "calibration": ["scipy>=1.10"],
    "dask": ["dask[distributed]>=2023.10"],
    "fasttext": ["gensim>=4.3"],
    "pandas": ["pandas>=1.5"],
    "parquet": ["pyarrow>=16"],
    "report": ["matplotlib>=3.7", "scikit-learn>=1.2", "scipy>=1.10", "tabulate>=0.9"],
    "serve": ["httptools>=0.6", "jsonschema>=4.0.1", "starlette>=0.27", "uvicorn>=0.29"],
    # AllenNLP's own pins hold spaCy at 3.3.
    "spacy": ["spacy>=3.7,<4; python_version >= '3.11'", "spacy<4; python_version < '3.11'"],
    "urls": ["cached-path>=1.1.6", "requests>=2.28"],
}
DEVELOPMENT = [
    "import-linter",
    "mypy",
    "networkx",
    "openpyxl",
    "playwright",
    "pytest",
    "pytest-xdist",
    "ruff",
    "udtools",
]

# On Python 3.10 AllenNLP's own pins still resolve. It omits jsonnet on Windows.
LEGACY_STACK = ["allennlp==2.10.1", "allennlp-models==2.10.1", "jsonnet"]

# On later Pythons they do not, so this lists what AllenNLP imports, for `hierparse setup`.
TRAINING = [
    "torch>=2.6,<=2.14.1",  # the newest release tested
    "torchvision<=0.29.1",
    "transformers<4.50",  # AllenNLP imports transformers.AdamW
    "huggingface-hub<1",  # and huggingface_hub.HfFolder
    "setuptools<81",  # py-rouge imports pkg_resources
    "fairscale==0.4.6",
    "base58",
    "dill",
    "ftfy",
    "h5py",
    "jsonnet",
    "lmdb",
    "more-itertools",
    "nltk",
    "py-rouge",
    "pytest",
    "requests",
    "sentencepiece",
    "tensorboardX",
    "termcolor",
    "word2number",
]
TRAIN = [
    *(f"{name}; python_version < '3.11'" for name in LEGACY_STACK),
    *(f"{name}; python_version >= '3.11'" for name in TRAINING),
    "onnx>=1.14",
    *(name for names in EXTRAS.values() for name in names),
]

setup(
    name="hierparse",
    description="Dependency parsing for AllenNLP: biaffine and segment parsers, with ELMo",
    long_description=Path(__file__).with_name("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="Apache-2.0 AND CC-BY-SA-4.0",  # the code, and the bundled models
    license_files=["LICENSE", "hierparse/bundled/*_CARD.md"],
    python_requires=">=3.10",
    packages=[*find_packages(include=["hierparse", "hierparse.*"]), "hierparse.training_config"],
    package_dir={"hierparse.training_config": "training_config"},
    package_data={
        "hierparse": ["py.typed", "bundled/*"],
        "hierparse.evaluation.report": ["templates/*"],
        "hierparse.writing": ["templates/*"],
        "hierparse.service": ["static/*", "templates/*"],
        "hierparse.training_config": ["*sonnet", "*/*sonnet"],
    },
    install_requires=RUNTIME,
    extras_require={**EXTRAS, "train": TRAIN, "dev": [*TRAIN, *DEVELOPMENT]},
    entry_points={
        "console_scripts": ["hierparse = hierparse.commands:main"],
        "spacy_factories": ["hierparse = hierparse.inference.spacy.component:make_component"],
    },
)
