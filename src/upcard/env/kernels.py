"""Episodes on the engine, for any number of tables at once."""

from typing import Any

from upcard.compiling.jit import inlined, kernel, signed
from upcard.engine.counting import betting_slot, playing_slot
from upcard.engine.players import COUNTER
from upcard.engine.round import deal_round, take_action
from upcard.engine.shoe import shuffle_if_due
from upcard.engine.state import FINISHED, INSURANCE, PLAY, TABLE
from upcard.games.actions import DECLINE, DOUBLE, HIT, MAY_DOUBLE, MAY_HIT, MAY_STAND, MAY_SURRENDER, STAND
from upcard.games.cards import VALUE_BITS
from upcard.games.records import Record, Records, record
from upcard.games.squares import FIRST_PAIR, ROWS
from upcard.strategy.count import COUNT_LIMIT

# The observation's entries, and what its QUESTION can be.
TOTAL, SOFT, PAIR, DEALER, QUESTION, CAN_HIT, CAN_DOUBLE, CAN_SURRENDER, INSURED, SPLIT_HAND, COUNT = range(11)
ASK_PLAY, ASK_INSURANCE, ASK_EARLY_SURRENDER, ASK_NOTHING, ASK_BET = range(5)
SHOWN_COUNT = 10
"""The observed count runs from minus this to plus this."""

FIRST_BET = DECLINE + 1
MAX_BETS = 16

ENDED, BETTING, PLAYING = range(3)
EPISODE = record(stage="i8", bet="f8", table=TABLE)
OPTIONS = record(bet_count="i8", bets=("f8", MAX_BETS), counter=COUNTER)


@kernel
def begin(games: Records, episodes: Records, options: Records, chosen: Any, observations: Any, masks: Any) -> None:
    game = games[0]
    for index in range(len(episodes)):
        if chosen[index]:
            _begin(game, episodes[index], options[0])
        _observe(game, episodes[index], options[0], observations[index], masks[index])


@kernel
def step(
    games: Records,
    episodes: Records,
    options: Records,
    actions: Any,
    restart: bool,
    observations: Any,
    masks: Any,
    rewards: Any,
    ended: Any,
) -> None:
    """A table whose episode had already ended takes no action, and begins the next if told to restart."""
    game = games[0]
    for index in range(len(episodes)):
        episode = episodes[index]
        rewards[index], ended[index] = 0.0, False
        if episode.stage != ENDED:
            rewards[index] = _step(game, episode, options[0], actions[index])
            ended[index] = episode.stage == ENDED
        elif restart:
            _begin(game, episode, options[0])
        _observe(game, episode, options[0], observations[index], masks[index])


@inlined
def _begin(game: Record, episode: Record, options: Record) -> None:
    shuffle_if_due(game, episode.table.shoe)
    episode.bet = 1.0
    episode.stage = BETTING if options.bet_count else PLAYING
    if episode.stage == PLAYING:
        deal_round(game, episode.table)


@inlined
def _step(game: Record, episode: Record, options: Record, action: int) -> Any:
    table = episode.table
    if episode.stage == BETTING:
        episode.bet = options.bets[max(action - FIRST_BET, 0)]
        episode.stage = PLAYING
        deal_round(game, table)
        return 0.0
    if table.phase != FINISHED:
        if not table.legal >> action & 1:
            action = DECLINE if table.phase != PLAY else HIT if action == DOUBLE and table.legal & MAY_HIT else STAND
        take_action(game, table, action)
    if table.phase != FINISHED:
        return 0.0
    episode.stage = ENDED
    return episode.bet * table.seats[0].net / game.ticks


@inlined
def _observe(game: Record, episode: Record, options: Record, seen: Any, mask: Any) -> None:
    table = episode.table
    hand = table.seats[0].hands[table.hand]
    dealt = episode.stage != BETTING
    legal = signed(table.legal) if dealt else (1 << options.bet_count) - 1 << FIRST_BET
    if not dealt:
        seen[QUESTION] = ASK_BET
    elif table.phase == FINISHED:
        seen[QUESTION], legal = ASK_NOTHING, MAY_STAND
    else:
        seen[QUESTION] = (
            ASK_PLAY if table.phase == PLAY else ASK_INSURANCE if table.phase == INSURANCE else ASK_EARLY_SURRENDER
        )
    pair = dealt and table.phase != FINISHED and FIRST_PAIR <= table.row < ROWS
    seen[TOTAL] = dealt * game.hands[hand.state].total
    seen[SOFT] = dealt * game.hands[hand.state].soft
    seen[PAIR] = (hand.cards[0] & VALUE_BITS) - 1 if pair else 0
    seen[DEALER] = dealt * table.column
    seen[CAN_HIT] = legal & MAY_HIT > 0
    seen[CAN_DOUBLE] = legal & MAY_DOUBLE > 0
    seen[CAN_SURRENDER] = legal & MAY_SURRENDER > 0
    seen[INSURED] = dealt and table.seats[0].insured
    seen[SPLIT_HAND] = (table.hand + 1) * (dealt and table.seats[0].count > 1)
    if len(seen) > COUNT:
        slot = playing_slot(options.counter, table.shoe) if dealt else betting_slot(options.counter, table.shoe)
        seen[COUNT] = min(max(slot - COUNT_LIMIT, -SHOWN_COUNT), SHOWN_COUNT) + SHOWN_COUNT
    for action in range(len(mask)):
        mask[action] = legal >> action & 1
