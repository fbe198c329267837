"""A model's state as plain arrays, because Stable-Baselines3's own files are pickles."""

from typing import Any

import torch

from upcard.errors import InputError
from upcard.storage.checkpoints import State

_BUFFER_ARRAYS = ("observations", "next_observations", "actions", "rewards", "dones")


def state_of(model: Any) -> State:
    state: State = {f"weights/{name}": tensor.numpy().copy() for name, tensor in model.policy.state_dict().items()}
    for parameter, moments in model.policy.optimizer.state_dict()["state"].items():
        state |= {f"optimizer/{parameter}/{name}": tensor.numpy().copy() for name, tensor in moments.items()}
    if buffer := getattr(model, "replay_buffer", None):
        state |= {f"buffer/{name}": getattr(buffer, name) for name in _BUFFER_ARRAYS}
        state |= {"buffer_position": buffer.pos, "buffer_full": buffer.full, "calls": model._n_calls}
    return {**state, "steps": model.num_timesteps}


def load_state(model: Any, state: State) -> None:
    def under(prefix: str) -> dict[str, Any]:
        return {name.removeprefix(prefix): value for name, value in state.items() if name.startswith(prefix)}

    try:
        model.policy.load_state_dict({name: torch.tensor(array) for name, array in under("weights/").items()})
        for name, array in under("buffer/").items():
            getattr(model.replay_buffer, name)[:] = array
    except (RuntimeError, ValueError):
        raise InputError(
            "these settings don't fit the saved network: its algorithm, layers, "
            "observations, bets and buffer can't change"
        ) from None
    optimizer = model.policy.optimizer.state_dict()
    for key, array in under("optimizer/").items():
        parameter, name = key.split("/")
        optimizer["state"].setdefault(int(parameter), {})[name] = torch.tensor(array)
    model.policy.optimizer.load_state_dict(optimizer)
    if "calls" in state:
        model.replay_buffer.pos, model.replay_buffer.full = state["buffer_position"], state["buffer_full"]
        model._n_calls = state["calls"]
    model.num_timesteps = state["steps"]
