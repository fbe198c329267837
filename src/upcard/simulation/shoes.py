"""Playing whole shoes on the engine, with a row of results for each."""

from typing import Any

from upcard.compiling.jit import kernel
from upcard.engine.counting import betting_slot
from upcard.engine.play import play_round, stake
from upcard.engine.shoe import is_spent, open_shoe, rewind
from upcard.games.records import Record, Records
from upcard.simulation.ledger import ROUNDS, close_shoe, enter_count, enter_round

# A style that looks at the balance or the last result starts afresh after a day's play.
SESSION_ROUNDS = 360
SESSION_BALANCE = 50_000.0


@kernel
def play_shoes(
    game: Record,
    tables: Records,
    players: Records,
    seating: Any,
    before: int,
    others: int,
    first: int,
    rounds: int,
    rows: Any,
    ledgers: Records,
) -> int:
    """Play shoes from `first` on until the rows or the rounds run out; returns how many were opened.

    Player 0 is measured. Player 1 fills `others` seats, `before` of them ahead of player 0.
    """
    table, player, ledger = tables[0], players[0], ledgers[0]
    shoe = table.shoe
    session, balance, amount, net = 0, 0.0, 0, 0.0
    for index in range(len(rows)):
        open_shoe(game, shoe, first + index)
        while rounds > 0 and not is_spent(shoe):
            if session == 0:
                session, balance, amount, net = SESSION_ROUNDS, SESSION_BALANCE, 0, 0.0
            slot = betting_slot(player.counter, shoe)
            amount = stake(player.bettor, slot, balance, amount, net, shoe, before)
            spots = player.bettor.spots[slot]
            table.seated = others + spots
            for seat in range(table.seated):
                seating[seat] = not before <= seat < before + spots
                table.seats[seat].further_spot = before < seat < before + spots
            play_round(game, table, players, seating)
            ticks = 0.0
            for seat in range(before, before + spots):
                ticks += table.seats[seat].net
            net = ticks * amount
            enter_round(rows[index], net, amount * spots)
            if player.counter.counts:
                enter_count(ledger, slot, table.seats[before].net)
            balance += net / game.ticks
            rounds -= 1
            session -= 1
        close_shoe(ledger, rows[index, ROUNDS])
        if rounds == 0:
            return index + 1
    return len(rows)


@kernel
def play_same_rounds(
    game: Record, tables: Records, players: Records, seating: Any, first: int, rounds: int, rows: Any
) -> int:
    """Like `play_shoes` for several charts at flat bets: each starts every round from the first one's shoe."""
    table = tables[0]
    shoe = table.shoe
    for index in range(len(rows)):
        open_shoe(game, shoe, first + index)
        while rounds > 0 and not is_spent(shoe):
            start = shoe.position
            for number in range(len(players) - 1, -1, -1):
                rewind(game, shoe, start)
                seating[0] = number
                play_round(game, table, players, seating)
                amount = float(players[number].bettor.least)
                enter_round(rows[index, number], amount * table.seats[0].net, amount)
            rounds -= 1
        if rounds == 0:
            return index + 1
    return len(rows)
