"""The end of a round: the dealer's turn, and what each hand wins or loses."""

from typing import Any

from upcard.compiling.jit import inlined, kernel, never_inlined, signed
from upcard.engine.hands import dealer_takes
from upcard.engine.shoe import show
from upcard.engine.state import FINISHED
from upcard.games.cards import FACE_SHIFT, FACES, SUIT_SHIFT, TEN, VALUE_BITS
from upcard.games.records import Record

_FACES = len(FACES)


@inlined
def finish(game: Record, table: Record) -> None:
    dealer = table.dealer
    if table.hole_hidden:
        show(table.shoe, dealer.cards[1])
        table.hole_hidden = False
    in_play = _any_hand_in_play(game, table)
    while dealer.size == 1 or (in_play and game.dealer[dealer.state].draws):
        dealer_takes(game, dealer, table.shoe, True)
    for number in range(table.seated):
        _settle(game, table.seats[number], game.dealer[dealer.state])
    table.phase = FINISHED
    table.legal = table.turn = table.hand = 0


@inlined
def _any_hand_in_play(game: Record, table: Record) -> Any:
    in_play = False
    for number in range(table.seated):
        seat = table.seats[number]
        for index in range(seat.count):
            in_play |= game.hands[seat.hands[index].state].in_play
    return in_play


@inlined
def _settle(game: Record, seat: Record, dealer: Record) -> None:
    net = seat.insured * (game.ticks if dealer.natural else -game.ticks // 2)
    for index in range(1 if dealer.natural and not game.natural_takes_all else seat.count):
        hand = seat.hands[index]
        hand.net = game.hands[hand.state].pays[dealer.ending]
        if game.hands[hand.state].pays_by_look and hand.net > 0:
            hand.net = max(hand.net, game.bonuses[hand.state, _look_of(hand)])
        net += hand.net
    seat.net = net


@kernel
def _look_of(hand: Record) -> int:
    """Its place in LOOKS."""
    never_inlined()
    suit, same, faces = hand.cards[0] >> SUIT_SHIFT, True, 0
    for place in range(hand.size):
        card = signed(hand.cards[place])
        same &= card >> SUIT_SHIFT == suit
        if card & VALUE_BITS == TEN:
            faces = faces * _FACES + (card >> FACE_SHIFT) % _FACES
    return int(same * (1 + (suit == 0))) * _FACES**2 + faces
