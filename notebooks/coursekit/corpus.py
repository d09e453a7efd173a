"""Tagged English to learn from: a small bundled corpus, and the English Web Treebank."""

from pathlib import Path

from coursekit.treebank import Tagged, read_conllu

DATA = Path(__file__).parent / "data"

EWT_URL = "https://raw.githubusercontent.com/UniversalDependencies/UD_English-EWT/r2.16/"
EWT_SHA256 = {
    "en_ewt-ud-train.conllu": "3fb78e2b55482c8ee00caa653af436c88c9e5bc9a73ce26e4ae3ddc79d2b7e7b",
    "en_ewt-ud-test.conllu": "e266e515a0a7547657ed3d90d9ba46487d6bd251f27ad4269d4e8a427c8555cd",
}


def load_corpus() -> tuple[list[Tagged], list[Tagged]]:
    """The bundled (train, test) sentences, each a (words, tags) pair with Penn Treebank tags.

    A language model wrote and labelled them for this course.
    """
    return _read_slashed(DATA / "train.txt"), _read_slashed(DATA / "test.txt")


def load_ewt(
    folder: str | Path | None = None, tags: str = "xpos"
) -> tuple[list[Tagged], list[Tagged]]:
    """The (train, test) sentences of UD English EWT, each a (words, tags) pair.

    The .conllu files are read from `folder`, or else downloaded once into your cache folder.
    `tags` is "xpos" for Penn tags or "upos" for the 17 universal ones. The treebank is the work
    of the UD English-EWT contributors, under CC BY-SA 4.0.
    """
    train, test = (
        read_conllu(_download(name) if folder is None else Path(folder, name), tags)
        for name in EWT_SHA256
    )
    return train, test


def _read_slashed(path: Path) -> list[Tagged]:
    """Read one sentence a line, written as word/TAG word/TAG."""
    sentences = []
    for line in path.read_text(encoding="utf-8").splitlines():
        pairs = [token.rsplit("/", 1) for token in line.split()]
        sentences.append(([word for word, _ in pairs], [tag for _, tag in pairs]))
    return sentences


def _download(name: str) -> Path:
    """The cached copy of one of the treebank's files, fetched and checked if need be."""
    import pooch

    cache = pooch.create(pooch.os_cache("perceptron-kit"), EWT_URL, registry=EWT_SHA256)
    try:
        return Path(cache.fetch(name))
    except (OSError, ValueError) as error:
        cause = "its checksum is wrong" if type(error) is ValueError else type(error).__name__
        raise ConnectionError(
            f"Could not download {EWT_URL}{name} ({cause}). Try again, call load_ewt(folder) "
            "with a folder that holds the treebank's files, or use load_corpus()."
        ) from error
