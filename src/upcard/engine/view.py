"""What the players can see of a table."""

from upcard.cards import Hand, from_byte
from upcard.engine.state import FINISHED, Record
from upcard.strategy.codes import actions_in


def hand_of(hand: Record) -> Hand:
    return Hand(from_byte(card) for card in hand["cards"][: hand["size"]])


def dealer_shows(table: Record) -> Hand:
    cards = hand_of(table["dealer"]).cards
    return Hand(cards[:1] if table["hole_hidden"] else cards)


def describe_table(table: Record) -> str:
    """For a table with one seat."""
    seat, over = table["seats"][0], table["phase"] == FINISHED
    lines = [f"Dealer: {dealer_shows(table)}{' and a hidden card' if table['hole_hidden'] else ''}"]
    for number, hand in enumerate(seat["hands"][: seat["count"]]):
        notes = [" doubled" * int(hand["stake"] == 2), " surrendered" * int(hand["surrendered"])]
        pointer = " <" if seat["count"] > 1 and number == table["hand"] and not over else ""
        lines.append(f"Player: {hand_of(hand)}{''.join(notes)}{pointer}")
    if over:
        return "\n".join([*lines, f"Result: {seat['net'] / table['rules']['ticks']:+g}"])
    return "\n".join(
        [*lines, "Choose: " + ", ".join(action.name.lower() for action in actions_in(int(table["legal"])))]
    )
