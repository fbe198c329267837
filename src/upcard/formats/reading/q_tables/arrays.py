"""Q-tables and policies as arrays, indexed by sum, dealer's card, usable ace and action."""

import io
import math
from itertools import product
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from upcard.errors import InputError
from upcard.formats.reading.content import Content, pickled
from upcard.formats.reading.entries import Findings
from upcard.formats.reading.q_tables.states import Table
from upcard.games.squares import UP_CARDS

MAX_NUMBERS = 100_000

_FIRST_SUM = {10: 12, 18: 4, 28: 4, **dict.fromkeys((22, 23, 31, 32, 33), 0)}
"""By the length of the first axis."""
_SHAPES = (
    "A Q-table has the shape (32, 11, 2, 2), by sum, dealer's card, usable ace and action, and a policy (32, 11, 2). "
    "The sums may also run from 0, 4 or 12 to 21"
)


def array_table(content: Content, findings: Findings) -> Table | None:
    """None if the file holds no arrays."""
    arrays = {name: _loaded(data, content.source) for name, data in content.arrays[:100]} or _listed(content.nested)
    if not arrays:
        return None
    names = [name for name, array in arrays.items() if _fits(_ace_third(array).shape)]
    if not names and not content.arrays:
        return None
    if not names:
        shapes = ", ".join(str(array.shape) for array in list(arrays.values())[:5])
        raise InputError(f"{content.source}: the shape {shapes} doesn't say which states it is for. {_SHAPES}")
    array = _in_order(arrays[names[findings.reading.chosen(names, content.source)]].astype(float), findings)
    if array.ndim == 3 and (array[np.isfinite(array)] % 1).any():
        raise InputError(f"{content.source} holds one value for each state, which doesn't say how to play. {_SHAPES}")
    first_sum, dealers = _FIRST_SUM[len(array)], _dealers(array)
    if array.shape[:2] != (32, 11):
        findings.assume(f"the array starts at the sum {first_sum}, and has the dealer's ace at {dealers.index('A')}")
    table: Table = {}
    for (total, dealer, soft), found in zip(
        product(range(first_sum, first_sum + len(array)), dealers, (False, True)),
        array.reshape(-1, *array.shape[3:]).tolist(),
        strict=True,
    ):
        if array.ndim == 4:
            table[total, dealer, soft] = {str(action): value for action, value in enumerate(found)}
        elif 0 <= found < math.inf:
            table[total, dealer, soft] = f"{found:.0f}"
    return table


def _loaded(data: bytes, source: str) -> NDArray[Any]:
    """The header is read first, since loading sets aside all the memory that it claims."""
    file = io.BytesIO(data)
    try:
        read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
        shape, _, dtype = read_header(file)
        if dtype.hasobject:
            raise pickled(source)
        if math.prod(max(abs(size), 1) for size in shape) > MAX_NUMBERS:
            raise InputError(f"{source} claims the shape {shape}, beyond the limit of {MAX_NUMBERS:,} numbers")
        return np.load(io.BytesIO(data), allow_pickle=False) if dtype.kind in "biuf" else np.zeros(0)
    except InputError:
        raise
    except Exception as error:  # NumPy parses the header as Python, and lets through whatever that raises
        raise InputError(f"{source} is not an array that can be read ({type(error).__name__})") from None


def _listed(data: Any) -> dict[str, NDArray[Any]]:
    """What `tolist` leaves in JSON, alone or under keys."""
    found = {}
    for name, value in data.items() if isinstance(data, dict) else [("", data)]:
        if isinstance(value, list) and str(value[:1]).startswith("[[["):
            try:
                found[name] = np.array(value, float)
            except (ValueError, TypeError, OverflowError):
                continue
    return found


def _in_order(array: NDArray[np.float64], findings: Findings) -> NDArray[np.float64]:
    """With two values at each end, the usable ace is the one that never holds below 12, where nothing is learned."""
    ordered = _ace_third(array)
    if ordered is array or array.shape[3:] != (2,):
        return ordered
    low = slice(12 - _FIRST_SUM[len(ordered)])
    if len(np.unique(array[:, low, :, 1])) == 1 < len(np.unique(array[1, low])):
        findings.assume("the array's first axis is the action, and its last the usable ace")
        return np.moveaxis(array, 0, 3)
    findings.assume("the array's first axis is the usable ace, and its last the action")
    return ordered


def _ace_third(array: NDArray[Any]) -> NDArray[Any]:
    return np.moveaxis(array, 0, 2) if array.ndim >= 3 and len(array) == 2 else array


def _fits(shape: tuple[int, ...]) -> bool:
    has_actions = len(shape) == 3 or (len(shape) == 4 and 2 <= shape[3] <= 6)
    return has_actions and shape[0] in _FIRST_SUM and shape[1] in (10, 11, 12) and shape[2] == 2


def _dealers(array: NDArray[np.float64]) -> list[str]:
    """By position. Where there is room for the ace as 1 or as 11, it is whichever was written to."""
    cards = list(UP_CARDS[:-1])
    if array.shape[1] == 12:
        is_eleven = len(np.unique(array[:, 11])) > len(np.unique(array[:, 1]))
        return ["", "", *cards, "A"] if is_eleven else ["", "A", *cards, ""]
    return ["", "A", *cards][-array.shape[1] :]
