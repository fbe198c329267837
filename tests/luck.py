"""The simulator's EV to a few thousandths of a point, from its own rounds less the luck of their cards.

A card's luck is what the round is worth after it, less the mean of that over the cards left in the shoe. That has mean
zero whatever "worth" is, so long as it looks at no later card: it is a martingale control variate (Henderson and Glynn,
2002). Worth here is the value on an infinite shoe. A mistake in it, or in following the round, adds noise and can
hide no fault of the engine's, of which this file sees only the cards and the result.

It takes the shuffle to be fair, and a chart to leave nothing to chance. Plain simulations check those.
"""

import numpy as np

import upcard
from upcard.compiling.jit import inlined, kernel, signed
from upcard.engine.shoe import draw, open_shoe
from upcard.engine.state import new_tables
from upcard.games.actions import (
    CHOICE,
    DOUBLE,
    HIT,
    MAY_DECLINE,
    MAY_INSURE,
    MAY_SURRENDER,
    SPLIT,
    STAND,
    SURRENDER,
)
from upcard.games.cards import ACE, VALUE_BITS
from upcard.games.records import NO_HOLE_CARD
from upcard.games.rules import MAX_HANDS
from upcard.games.tables import compiled
from upcard.simulation.dealing import Simulator
from upcard.simulation.ledger import BET, NET

_VALUES = ACE + 1  # arrays are by card value, and hold no cards below 2
_BATCH, _MOST_BATCHES = 1 << 15, 1000


def simulated_ev(chart, rules, stderr, seed):
    """Of the first round of a fresh shoe, with as many rounds as bring the standard error down to `stderr`."""
    rules = rules.replace(penetration=0)
    game, simulator = compiled(rules), Simulator(upcard.Strategy(chart), rules, seed)
    pack = np.bincount(game.record["cards"][: game.record["pack_size"]] & VALUE_BITS, minlength=_VALUES)
    tables, luck = new_tables(rules, seed), np.empty(_BATCH)
    size = int(tables["shoe"]["size"][0])
    shoe = pack * (size or 1) / pack.sum()
    guide = _guide(game, chart, pack / pack.sum())
    scratch = np.empty(_VALUES), np.empty(_VALUES), np.empty(MAX_HANDS + 1, np.int64)
    total = squares = 0.0
    for rounds in range(_BATCH, _BATCH * _MOST_BATCHES, _BATCH):
        rows = simulator.play(rounds, _BATCH)
        _luck_of_rounds(game.record, tables, rounds, shoe, guide, scratch, luck)
        rest = rows[:, NET] / rows[:, BET] / game.ticks - luck
        total, squares = total + rest.sum(), squares + rest @ rest
        variance = max(squares / rounds - (total / rounds) ** 2, 0)
        if rounds >= 4 * _BATCH and variance <= rounds * stderr**2:
            return upcard.Estimate(total / rounds, (variance / rounds) ** 0.5)
    raise AssertionError(f"the engine's results don't follow the game's tables: a variance of {variance:.3f} is left")


def _guide(game, chart, chances):
    """The chart's plays and their worth. A start is the dealer's up-card and hole card; a hole card of 0 is none."""
    hands, dealer = game.hands, game.dealer
    up, hole = np.divmod(np.arange(_VALUES**2), _VALUES)
    shown = dealer["after"][0, up]
    starts = np.where(hole > 0, dealer["after"][shown, hole], shown)
    columns = dealer["column"][starts if game.rules.exposed else shown]
    codes = chart.codes[hands["row"]][:, columns]
    plays = np.where(dealer["natural"][starts], STAND, CHOICE[hands["legal"][:, columns], codes]).astype(np.uint8)
    standing = _worth_of_standing(game, chances)
    worth = _worth_of_playing(game, plays, standing[:-1, starts], chances)

    dealt = hands["after"][hands["after"][0, 0], 0]
    offers = hands["offers"][dealt][..., columns]
    gives_up = CHOICE[offers & MAY_SURRENDER | MAY_DECLINE, codes[dealt]] == SURRENDER
    insures = (offers & MAY_INSURE > 0) & ~gives_up & (chart.insure[hands["row"][dealt]] > 0)[..., None]
    opening = np.where(gives_up, hands["given_up"][dealt, None], dealt[..., None])
    deal = worth[-1, opening, range(len(starts))] + insures * standing[-1, starts]
    deal = deal.reshape([_VALUES] * 4).swapaxes(1, 2).copy()  # by each card, in the order of the deal
    three = deal[..., 0].copy() if game.record["hole_card"] == NO_HOLE_CARD else deal @ chances
    dealing = three @ chances @ chances, three @ chances, three, deal
    by_start = [np.ascontiguousarray(np.moveaxis(table, -1, 0)) for table in (plays, worth, opening, insures)]
    return dealing, starts, *by_start, standing


def _worth_of_standing(game, chances):
    """By hand state and dealer state, with a last row for insurance."""
    dealer = game.dealer
    pays = game.hands["pays"][:, : len(game.endings)] / game.ticks
    if not game.rules.natural_takes_all:
        pays[[hand.split for hand in game.states], -1] = -1 / 2  # two hands lose one bet
    insurance = np.where(np.arange(len(game.endings)) == len(game.endings) - 1, 1, -1 / 2)
    endings = np.eye(len(game.endings))[dealer["ending"]]
    for _ in range(17):
        endings = np.where(dealer["draws"][:, None], chances @ endings[dealer["after"]], endings)
    return np.vstack([pays, insurance]) @ endings.T


def _worth_of_playing(game, plays, standing, chances):
    """By splits still allowed, hand state and start. Hands are valued after all that they can be drawn to."""
    hands = game.hands
    worth = np.zeros((game.rules.max_hands, *standing.shape))
    lateness = np.array([22 if hand.doubled else hand.total - 10 * hand.soft for hand in game.states])
    lone = np.array([hand.cards < 2 for hand in game.states])
    for splits, own in enumerate(worth):
        for late in range(22, 0, -1):
            states = np.flatnonzero(lateness == late)
            after = hands["after"][states] if splits else hands["unpaired"][hands["after"][states]]
            hitting, doubling = (chances @ own[after]).swapaxes(0, 1)
            splitting = worth[splits - 1, hands["halves"][states]].sum(1)
            choices = standing[states], hitting, doubling, splitting, standing[hands["given_up"][states]]
            own[states] = np.choose(np.where(lone[states, None], HIT, plays[states]), choices)
    return worth


@kernel
def _luck_of_rounds(game, tables, first, full, guide, scratch, luck):
    dealing, starts, plays, worth, opening, insures, standing = guide
    shoe, (left, after, held) = tables[0].shoe, scratch
    for number in range(len(luck)):
        open_shoe(game, shoe, first + number)
        for value in range(_VALUES):
            left[value] = full[value]
        luck[number] = 0
        one = _drawn(game, shoe, left, dealing[0], luck, number)
        up = _drawn(game, shoe, left, dealing[1][one], luck, number)
        two = _drawn(game, shoe, left, dealing[2][one, up], luck, number)
        start = up * _VALUES
        if game.hole_card != NO_HOLE_CARD:
            start += _drawn(game, shoe, left, dealing[3][one, up, two], luck, number)
        held[0], hands, played = opening[start, one, two], 1, 0
        play = signed(plays[start, held[0]])
        while played < hands:
            state = game.hands[held[played]]
            if play == STAND or play == SURRENDER:
                if play == SURRENDER:
                    held[played] = state.given_up
                played, play = played + 1, HIT
            elif play == SPLIT:
                held[played], held[hands] = state.halves[0], state.halves[1]
                hands, play = hands + 1, HIT
            else:
                splits, onward = signed(game.max_hands) - hands, state.after[int(play == DOUBLE)]
                for value in range(2, _VALUES):
                    after[value] = worth[start, splits, onward[value] if splits else game.hands[onward[value]].unpaired]
                reached = onward[_drawn(game, shoe, left, after, luck, number)]
                held[played] = reached if splits else game.hands[reached].unpaired
                play = signed(plays[start, held[played]])
        held[hands] = len(standing) - 1
        dealer = game.dealer[starts[start]]
        while dealer.draws:
            for value in range(2, _VALUES):
                after[value] = 0
                for hand in range(hands + insures[start, one, two]):
                    after[value] += standing[held[hand], dealer.after[value]]
            dealer = game.dealer[dealer.after[_drawn(game, shoe, left, after, luck, number)]]


@inlined
def _drawn(game, shoe, left, worth_after, luck, number):
    """The next card's value, with its luck added to the round's."""
    card = signed(draw(game, shoe) & VALUE_BITS)
    cards = expected = 0.0
    for value in range(2, _VALUES):
        cards += left[value]
        expected += left[value] * worth_after[value]
    luck[number] += worth_after[card] - expected / cards
    left[card] -= shoe.size > 0
    return card
