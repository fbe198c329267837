"""The Gymnasium ids: `upcard/Blackjack-v0`, and one such as `upcard/SingleDeck-v0` for each shipped game."""

import gymnasium

from upcard.storage.files import shipped


def register_environments() -> None:
    games = {"Blackjack": "standard"} | {name.title().replace("-", ""): name for name in shipped("envs")}
    for title, game in games.items():
        if f"upcard/{title}-v0" not in gymnasium.registry:
            gymnasium.register(
                f"upcard/{title}-v0",
                entry_point="upcard.env.single:BlackjackEnv",
                vector_entry_point="upcard.env.vector:BlackjackVectorEnv",
                kwargs={"game": game},
            )
