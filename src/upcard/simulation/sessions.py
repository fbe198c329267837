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
PURSE_FIELDS = (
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
PURSE = record(
    **dict.fromkeys(PURSE_FIELDS, "f8"), outcomes=("f8", (2, 3))
)  # outcomes: plain or doubled; won, lost, tied
PLACE = record(strategy="i8", first_seat="i8", spots="i8", stake="i8", last_net="f8")
TERMS = record(balance="f8", loan="f8", minimum="f8", rounds="i8", stride="i8")


@kernel
def play_session(
    game: Record,
    tables: Records,
    players: Records,
    seating: Any,
    terms: Records,
    number: int,
    places: Records,
    purses: Records,
    nets: Any,
    counts: Records,
) -> None:
    """`nets` gets each player's net result after every `stride` rounds. A loan of 0 stops a player at ruin."""
    table, term = tables[0], terms[0]
    shoe, ticks = table.shoe, game.ticks
    open_shoe(game, shoe, number << 24)
    for played in range(term.rounds):
        shuffle_if_due(game, shoe)
        table.seated = 0
        for index in range(len(places)):
            place, purse = places[index], purses[index]
            place.spots = 0
            if term.loan or not purse.ruined:
                _place_bet(game, table, players[place.strategy], place, purse, term)
                seating[table.seated : table.seated + place.spots] = place.strategy
                table.seated += place.spots
        if table.seated:
            play_round(game, table, players, seating)
            count_round(game, table, counts[0])
        for index in range(len(places)):
            place, purse = places[index], purses[index]
            if place.spots:
                _collect(game, table, place, purse)
                if not purse.ruined and term.balance + purse.net / ticks < term.minimum:
                    purse.ruined, purse.ruined_in = 1, played + 1
            nets[index, (played + term.stride) // term.stride] = purse.net


@inlined
def _place_bet(game: Record, table: Record, player: Record, place: Record, purse: Record, term: Record) -> None:
    slot = betting_slot(player.counter, table.shoe)
    cash = term.balance + purse.net / game.ticks + purse.debt
    place.first_seat, place.spots = table.seated, player.bettor.spots[slot]
    place.stake = stake(player.bettor, slot, cash, place.stake, place.last_net, table.shoe, table.seated)
    if place.stake * place.spots <= cash:
        return
    if term.loan:
        purse.debt += term.loan * np.ceil((place.stake * place.spots - cash) / term.loan)
    else:
        place.spots = max(min(place.spots, int(cash // term.minimum)), 1)
        place.stake = min(place.stake, int(cash // place.spots))


@inlined
def _collect(game: Record, table: Record, place: Record, purse: Record) -> None:
    amount, net = float(place.stake), 0.0
    for number in range(place.first_seat, place.first_seat + place.spots if amount else 0):
        seat = table.seats[number]
        net += amount * seat.net
        purse.bet += amount
        purse.wagered += amount / 2 * seat.insured
        purse.blackjacks += game.hands[seat.hands[0].state].natural
        purse.splits += seat.count - 1
        for index in range(seat.count):
            hand = seat.hands[index]
            bets = game.hands[hand.state].stake
            purse.wagered += amount * bets
            purse.outcomes[bets - 1, outcome_of(hand.net)] += 1
    purse.rounds += 1
    purse.net += net
    purse.squares += net * net
    place.last_net = net
