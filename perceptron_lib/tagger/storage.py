"""The model file: a NumPy .npz archive of numbers and one JSON header, with nothing pickled."""

import json
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

import numpy as np

from perceptron_lib.tagger import keys
from perceptron_lib.tagger.decoding import padded
from perceptron_lib.tagger.encoders import CustomEncoder, DefaultEncoder, Encoder, FeatureFunction
from perceptron_lib.tagger.templates import TEMPLATES
from perceptron_lib.tagger.training import Weights

FORMAT, VERSION = "perceptron-kit tagger", 1
SETTINGS = {"epochs", "seed", "shuffle", "average"}


class Model(NamedTuple):
    """What training produces. Feature number n of the encoder has row n of the weights."""

    tagset: list[str]
    encoder: Encoder
    weights: Weights


def write(path: Path, model: Model, settings: dict[str, Any]) -> None:
    """Save a model. A file already at `path` is replaced only by a complete new one."""
    header = {"format": FORMAT, "version": VERSION, "settings": settings, "tags": model.tagset}
    n_tags, (emit, trans) = len(model.tagset), model.weights
    arrays: dict[str, Any] = {"emit": emit[1:, :n_tags], "trans": trans[:, : n_tags + 1]}
    if isinstance(model.encoder, DefaultEncoder):
        header["words"], header["values"] = model.encoder.words, list(model.encoder.values)
        arrays["keys"] = model.encoder.keys
    else:
        header["features"] = model.encoder.names()
    arrays["header"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
    draft = path.with_name(f".{uuid4().hex}.tmp")
    try:
        with draft.open("wb") as file:
            np.savez_compressed(file, **arrays)
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def read(path: Path, features: FeatureFunction | None) -> tuple[Model, dict[str, Any]]:
    """Load a model and the settings that it was trained with."""
    damaged = ValueError(f"{path} is damaged, or is not a model that Tagger.save wrote.")
    with path.open("rb") as file:
        try:
            arrays = dict(np.load(file, allow_pickle=False).items())
            header = json.loads(arrays["header"].tobytes())
            version = int(header["version"])
            _require(header["format"] == FORMAT and version >= 1)
        except Exception as error:  # zipfile, zlib, numpy and json each have several of their own
            raise damaged from error
    if version > VERSION:
        raise ValueError(f"{path} was saved by a newer perceptron-kit. Upgrade to load it.")
    if "features" in header and features is None:
        raise ValueError(f"{path} was trained with its own features: pass that function to load.")
    if "words" in header and features is not None:
        raise ValueError(f"{path} was trained with the default features: load it without any.")
    try:
        _require(header["settings"].keys() == SETTINGS)
        return _model(header, arrays, features), header["settings"]
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise damaged from error


def _model(header: dict, arrays: dict[str, np.ndarray], features: FeatureFunction | None) -> Model:
    """Rebuild a model, checking every size: compiled code does not check its indices."""
    encoder: Encoder
    if features is None:
        encoder = DefaultEncoder(_distinct(header["words"]), _distinct(header["values"]))
        encoder.set_keys(_feature_keys(arrays["keys"], len(encoder.values)))
        n_features = len(encoder.keys)
    else:
        encoder = CustomEncoder(features, _distinct(header["features"]))
        n_features = len(encoder.numbers)
    tagset, emit, trans = _distinct(header["tags"]), arrays["emit"], arrays["trans"]
    n = len(tagset)
    _require(n > 0 and emit.shape == (n_features, n) and trans.shape == (n + 1, n + 1))
    return Model(tagset, encoder, Weights(_pad(emit, 1, padded(n)), _pad(trans, 0, padded(n))))


def _feature_keys(array: np.ndarray, n_values: int) -> np.ndarray:
    """`array`, if each of its keys names a template and two values that exist."""
    _require(array.ndim == 1 and array.dtype == np.int64)
    limits = len(TEMPLATES), n_values, n_values
    for numbers, limit in zip(keys.unpack(array), limits, strict=True):
        _require(((numbers >= 0) & (numbers < limit)).all())
    return array


def _pad(array: np.ndarray, rows_above: int, width: int) -> np.ndarray:
    """Stored weights in the layout that `decoding` needs."""
    _require(array.dtype == np.float32 and np.isfinite(array).all())
    return np.pad(np.ascontiguousarray(array), [(rows_above, 0), (0, width - array.shape[1])])


def _distinct(strings: list[str]) -> list[str]:
    """`strings`, if it is a list of strings without repeats."""
    _require(isinstance(strings, list) and set(map(type, strings)) <= {str})
    _require(len(set(strings)) == len(strings))
    return strings


def _require(holds: bool | np.bool_) -> None:
    if not holds:
        raise ValueError("The file's parts do not fit together.")
