"""Playing and betting by a strategy."""

from typing import Any

from upcard.engine.counting import playing_slot
from upcard.engine.players import BY_CHANCE, BY_COUNT
from upcard.engine.round import act, deal
from upcard.engine.shoe import coin
from upcard.engine.state import FINISHED, INSURANCE, Record, Records
from upcard.jit import inlined, kernel, never_inlined, signed
from upcard.strategy.codes import CHOICE, DECLINE, INSURE

# A hand tosses one coin for each size that it reaches. No hand decides at these two sizes, so they are free.
_INSURING, _BETTING = 0, 1


@inlined
def turns_on_count(table: Record, player: Record) -> Any:
    return player.insures_by_count if table.phase == INSURANCE else player.codes[table.row, table.column] == BY_COUNT


@inlined
def choose(table: Record, player: Record) -> Any:
    """The player's action for the decision at hand."""
    return choose_at(table, player, playing_slot(player.counter, table.shoe) if turns_on_count(table, player) else 0)


@inlined
def choose_at(table: Record, player: Record, slot: int) -> Any:
    if table.phase == INSURANCE:
        chance = player.insure_at[slot] if player.insures_by_count else player.insure[table.row]
        return INSURE if coin(table.shoe, 512 * table.turn + _INSURING) < chance else DECLINE
    code = signed(player.codes[table.row, table.column])
    if code == BY_COUNT:
        code = signed(player.code_at[table.row, table.column, slot])
    elif code == BY_CHANCE:
        code = _toss_for_code(table, player)
    return signed(CHOICE[table.legal, code])


@kernel
def _toss_for_code(table: Record, player: Record) -> int:
    seat = table.seats[table.turn]
    toss = coin(table.shoe, 512 * table.turn + 128 * table.hand + 32 * (seat.count - 1) + seat.hands[table.hand].size)
    code = 0
    while toss >= player.cumulative[table.row, table.column, code]:
        code += 1
    return code


@kernel
def play_round(table: Record, players: Records, seating: Any) -> None:
    """Deal a round and play it out, each seat by the player that `seating` names for it."""
    never_inlined()
    deal(table)
    while table.phase != FINISHED:
        act(table, choose(table, players[seating[table.turn]]))


@inlined
def stake(bettor: Record, slot: Any, balance: float, last_stake: int, last_net: float, shoe: Record, seat: int) -> Any:
    """The bet on each spot, in cents, for the round about to be dealt. 0 sits it out."""
    amount = bettor.stakes[slot]
    if bettor.double_after_loss and last_net <= 0:
        amount = max(amount, last_stake * (2 if last_net < 0 else 1))
    if bettor.balance_share > 0 and balance > bettor.threshold:
        amount = max(amount, int(min(balance * bettor.balance_share, bettor.most)))
    if bettor.double_share > 0:
        shoe.round_start = shoe.position
        amount *= 1 + (coin(shoe, 512 * seat + _BETTING) < bettor.double_share)
    return min(amount, bettor.most)
