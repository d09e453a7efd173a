import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_lib import Tagger
from perceptron_lib.tagger import default_features

VERSION_1 = Path(__file__).with_name("version_1.npz")
SENTENCES = [["The", "dog", "bit", "2", "postmen", "."], ["Éric", "saw", "a", "bit"]]
TAGS = [["DT", "NN", "VBD", "CD", "NNS", "."], ["NNP", "VBD", "DT", "NN"]]


def edited(path, header=(), **changes):
    """Write the stored model with some header fields replaced, and some arrays changed."""
    with np.load(VERSION_1) as archive:
        arrays = dict(archive)
    fields = json.loads(arrays["header"].tobytes()) | dict(header)
    arrays["header"] = np.frombuffer(json.dumps(fields).encode(), np.uint8)
    np.savez(path, **arrays | {name: change(arrays[name]) for name, change in changes.items()})
    return path


@pytest.mark.parametrize("features", [None, default_features])
def test_a_loaded_model_is_the_saved_one(tmp_path, train, held_out, features):
    saved = Tagger(3, features=features, seed=5).fit(*train)
    saved.save(str(tmp_path / "model"))
    loaded = Tagger.load(tmp_path / "model", features)
    assert repr(loaded) == repr(saved)
    assert loaded.weights() == saved.weights()
    assert loaded.predict(held_out[0]) == saved.predict(held_out[0])
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_a_model_without_weights_survives_saving(tmp_path):
    Tagger().fit([["a"]], [["X"]]).save(tmp_path / "model")
    assert Tagger.load(tmp_path / "model").predict([["b"]]) == [["X"]]


def test_a_version_1_file_still_means_what_it_did():
    stored = Tagger.load(VERSION_1)
    assert stored.weights() == Tagger(shuffle=False).fit(SENTENCES, TAGS).weights()
    assert stored.predict(SENTENCES) == TAGS


def test_a_model_needs_the_kind_of_features_that_it_was_trained_with(tmp_path):
    Tagger(features=default_features).fit(SENTENCES, TAGS).save(tmp_path / "own")
    with pytest.raises(ValueError, match="its own features"):
        Tagger.load(tmp_path / "own")
    with pytest.raises(ValueError, match="the default features"):
        Tagger.load(VERSION_1, default_features)


@given(place=st.integers(0, VERSION_1.stat().st_size - 1), truncate=st.booleans())
def test_a_damaged_file_is_refused_or_the_damage_is_harmless(tmp_path_factory, place, truncate):
    data, path = bytearray(VERSION_1.read_bytes()), tmp_path_factory.mktemp("model") / "model.npz"
    data[place] ^= 0x55
    path.write_bytes(data[:place] if truncate else data)
    try:
        loaded = Tagger.load(path)
    except ValueError as error:
        assert f"{path} is damaged" in str(error)
    else:
        assert not truncate and loaded.weights() == Tagger.load(VERSION_1).weights()


@pytest.mark.parametrize(
    "changes",
    [
        {"emit": lambda emit: emit[:-1]},
        {"emit": lambda emit: emit * np.nan},
        {"emit": lambda emit: emit.astype(object)},  # pickled
        {"trans": lambda trans: trans[:2]},
        {"keys": lambda keys: -keys},
        {"header": {"tags": ["DT"]}},
        {"header": {"words": [1]}},
        {"header": {"values": ["twice", "twice"]}},
        {"header": {"settings": {}}},
        {"header": {"format": "something else"}},
    ],
)
def test_a_file_whose_parts_do_not_fit_is_refused(tmp_path, changes):
    with pytest.raises(ValueError, match="model.npz is damaged"):
        Tagger.load(edited(tmp_path / "model.npz", **changes))


def test_a_newer_file_asks_for_an_upgrade(tmp_path):
    with pytest.raises(ValueError, match="newer perceptron-kit"):
        Tagger.load(edited(tmp_path / "model.npz", {"version": 2}))


def test_a_missing_file_or_folder_is_named(tmp_path, tagger):
    for use in Tagger.load, tagger.save:
        with pytest.raises(FileNotFoundError, match="model.npz"):
            use(tmp_path / "nowhere" / "model.npz")


def test_a_failed_save_keeps_the_old_file(tmp_path, monkeypatch, tagger):
    def full_disk(file, **arrays):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    path = tmp_path / "model"
    path.write_bytes(b"old")
    monkeypatch.setattr(np, "savez_compressed", full_disk)
    with pytest.raises(OSError, match="No space"):
        tagger.save(path)
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == b"old"
