"""Players with balances, at one table for a number of rounds. Money is in ticks times cents."""

from typing import Any

import numpy as np

from upcard.compiling.jit import inlined, kernel
from upcard.engine.counting import betting_slot
from upcard.engine.play import play_round, stake
from upcard.engine.shoe import open_shoe, shuffle_if_due
from upcard.games.records import Record, Records, record
from upcard.tallies.recording import count_round, outcome_of

# Floats hold whole numbers exactly up to 2**53, and past that they can't overflow, however a bet is doubled.
ACCOUNT_FIELDS = (
    "players",
    "rounds",
    "net",
    "squares",
    "bet",
    "wagered",
    "debt",
    "ruined",
    "ruined_in",
    "blackjacks",
    "splits",
)
HAND_KINDS, OUTCOMES = ("plain", "doubled"), ("won", "lost", "tied")
ACCOUNT = record(**dict.fromkeys(ACCOUNT_FIELDS, "f8"), outcomes=("f8", (len(HAND_KINDS), len(OUTCOMES))))
"""A player's totals over the session."""
WAGER = record(strategy="i8", first_seat="i8", spots="i8", stake="i8", last_net="f8")
"""A player's bet in the round at hand."""
TERMS = record(balance="f8", loan="f8", minimum="f8", rounds="i8", stride="i8")
_SHOES_PER_SESSION = 1 << 24


@kernel
def play_session(
    game: Record,
    tables: Records,
    players: Records,
    seating: Any,
    terms: Records,
    number: int,
    wagers: Records,
    accounts: Records,
    nets: Any,
    counts: Records,
) -> None:
    """`nets` gets each player's net result after every `stride` rounds. A loan of 0 stops a player at ruin."""
    table, term = tables[0], terms[0]
    shoe, ticks = table.shoe, game.ticks
    open_shoe(game, shoe, number * _SHOES_PER_SESSION)
    for played in range(term.rounds):
        shuffle_if_due(game, shoe)
        table.seated = 0
        for index in range(len(wagers)):
            wager, account = wagers[index], accounts[index]
            wager.spots = 0
            if term.loan or not account.ruined:
                _place_bet(game, table, players[wager.strategy], wager, account, term)
                for spot in range(wager.spots):
                    seating[table.seated], table.seats[table.seated].further_spot = wager.strategy, spot > 0
                    table.seated += 1
        if table.seated:
            play_round(game, table, players, seating)
            count_round(game, table, counts[0])
        for index in range(len(wagers)):
            wager, account = wagers[index], accounts[index]
            if wager.spots:
                _collect(game, table, wager, account)
                if not account.ruined and term.balance + account.net / ticks < term.minimum:
                    account.ruined, account.ruined_in = 1, played + 1
            nets[index, (played + term.stride) // term.stride] = account.net


@inlined
def _place_bet(game: Record, table: Record, player: Record, wager: Record, account: Record, term: Record) -> None:
    slot = betting_slot(player.counter, table.shoe)
    cash = term.balance + account.net / game.ticks + account.debt
    wager.first_seat, wager.spots = table.seated, player.bettor.spots[slot]
    wager.stake = stake(player.bettor, slot, cash, wager.stake, wager.last_net, table.shoe, table.seated)
    if wager.stake * wager.spots <= cash:
        return
    if term.loan:
        account.debt += term.loan * np.ceil((wager.stake * wager.spots - cash) / term.loan)
    else:
        wager.spots = max(min(wager.spots, int(cash // term.minimum)), 1)
        wager.stake = min(wager.stake, int(cash // wager.spots))


@inlined
def _collect(game: Record, table: Record, wager: Record, account: Record) -> None:
    amount, net = float(wager.stake), 0.0
    for number in range(wager.first_seat, wager.first_seat + wager.spots if amount else 0):
        seat = table.seats[number]
        net += amount * seat.net
        account.bet += amount
        account.wagered += amount / 2 * seat.insured
        account.blackjacks += game.hands[seat.hands[0].state].natural
        account.splits += seat.count - 1
        for index in range(seat.count):
            hand = seat.hands[index]
            state = game.hands[hand.state]
            account.wagered += amount * state.risked
            account.outcomes[state.stake - 1, outcome_of(hand.net)] += 1
    account.rounds += 1
    account.net += net
    account.squares += net * net
    wager.last_net = net
