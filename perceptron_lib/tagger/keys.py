"""The default features as integers, so that no string is built for a word in its context.

A feature's key packs its template's number and its two values' numbers into 64 bits. A table of
(key, number) slots, with linear probing, numbers the keys; it is several times as fast as a dict.
"""

import numpy as np
from numba import njit

BITS = 28  # for each value's number
MASK = (1 << BITS) - 1
UNKNOWN = MASK  # the number of every value that training did not see
SCATTER = 0x1E3779B97F4A7C15  # an odd multiplier that spreads neighbouring keys over the table


def unpack(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The numbers of the keys' templates, first values and second values."""
    return (keys >> 2 * BITS) - 1, keys >> BITS & MASK, keys & MASK


def new_table(keys: np.ndarray, room: int) -> np.ndarray:
    """A table that numbers `keys` from 1, and is at most half full with `room` keys in all."""
    table = np.zeros((1 << (2 * room).bit_length(), 2), np.int64)
    _insert(table, keys)
    return table


@njit(cache=True)
def _insert(table: np.ndarray, keys: np.ndarray) -> None:
    for number, key in enumerate(keys):
        slot = _slot(table, key)
        table[slot, 0], table[slot, 1] = key, number + 1


@njit(inline="always")
def _slot(table: np.ndarray, key: int) -> int:
    """Where `key` is, or the empty slot where it belongs."""
    slot = ((key ^ key >> 29) * SCATTER >> 32) & (len(table) - 1)
    while table[slot, 0] != key and table[slot, 0] != 0:
        slot = (slot + 1) & (len(table) - 1)
    return slot


@njit(cache=True)
def fill_templates(
    templates: np.ndarray,
    known: np.ndarray,
    new: np.ndarray,
    types: np.ndarray,
    sentences: np.ndarray,
) -> np.ndarray:
    """The key of each template at each word.

    templates[k, part] is (attribute, offset), with attribute -1 for an unused part. A word's type
    is a row of value numbers: of `known` or, counting on, of `new`. Type 0 lies outside sentences.
    """
    keys = np.empty((sentences[-1] - sentences[0]) * len(templates), np.int64)
    n = 0
    for s in range(len(sentences) - 1):
        first, end = sentences[s], sentences[s + 1]
        for i in range(first, end):
            for k in range(len(templates)):
                key = k + 1
                for part in range(2):
                    attribute, j = templates[k, part, 0], i + templates[k, part, 1]
                    key <<= BITS
                    if attribute >= 0:
                        row = types[j] if first <= j < end else 0
                        is_known = row < len(known)
                        key |= (
                            known[row, attribute] if is_known else new[row - len(known), attribute]
                        )
                keys[n] = key
                n += 1
    return keys


@njit(cache=True)
def look_up(table: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The number of each key, or 0 if the table lacks it."""
    numbers = np.empty(len(keys), np.int32)
    for k, key in enumerate(keys):
        numbers[k] = table[_slot(table, key), 1]
    return numbers


@njit(cache=True)
def add(table: np.ndarray, count: int, keys: np.ndarray, numbers: np.ndarray) -> int:
    """Write each key's number, giving new keys the numbers after `count`; return the new count."""
    for k, key in enumerate(keys):
        slot = _slot(table, key)
        if table[slot, 0] == 0:
            count += 1
            table[slot, 0], table[slot, 1] = key, count
        numbers[k] = table[slot, 1]
    return count


def keys_in(table: np.ndarray) -> np.ndarray:
    """The table's keys in the order of their numbers."""
    keys = np.zeros(table[:, 1].max() + 1, np.int64)
    keys[table[:, 1]] = table[:, 0]
    return keys[1:]
