"""The rules of a casino game. Every default is that of `standard`."""

from fractions import Fraction
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator, model_validator

from upcard.errors import InputError, quoted
from upcard.settings import Real, Settings, Whole, Word, parse_ends, parse_ratio, whole

MAX_DECKS = 100
MAX_HANDS = 4
MAX_SEATS = 6
MAX_BET = 10**9


def _spelled(**spellings: str) -> BeforeValidator:
    return BeforeValidator(lambda value: spellings.get(str(value).lower(), value))


_OR_NONE = _spelled(none="none", no="none", false="none", off="none")


def _decks(value: object) -> int | str:
    if str(value).lower() in ("infinite", "infinity", "inf", ".inf"):
        return "infinite"
    try:
        return whole("decks", value, 1, MAX_DECKS)
    except InputError:
        raise InputError(f"must be from 1 to {MAX_DECKS}, or 'infinite', not {quoted(value)}") from None


def _payout(value: object) -> Fraction:
    try:
        payout = parse_ratio(value).limit_denominator(10**5)
    except InputError:
        payout = Fraction(-1)
    if not 0 <= payout <= 100:
        raise InputError(f"must be a ratio or number from 0 to 100, such as 3:2 or 1.2, not {quoted(value)}")
    return payout


def _penetration(value: object) -> tuple[float, float]:
    ends = [float(end) for end in parse_ends(value)]
    if isinstance(value, str) and ":" in value and len(ends) == 2 and 1 <= ends[0] <= ends[1] <= MAX_DECKS:
        ends = [ends[0] / ends[1]]  # 3:4 and 4.5:6 are decks dealt out of decks in all
    if len(ends) not in (1, 2) or not 0 <= ends[0] <= ends[-1] <= 1:
        raise InputError(f"must be a share from 0 to 1, or [low, high] such as [0.7, 0.9], not {quoted(value)}")
    return ends[0], ends[-1]


def _whole_cents(value: float) -> float | int:
    return int(value) if value == int(value) else value


Money = Annotated[Real, Field(ge=0.01, le=MAX_BET), PlainSerializer(_whole_cents)]


class Rules(Settings):
    """A game's rules. Make them with `upcard.game`."""

    decks: Annotated[int | Literal["infinite"], PlainValidator(_decks)] = 8
    """Decks in the shoe: 1 to 100, or `infinite`."""
    soft_17: Annotated[Literal["stand", "hit"], _spelled(s17="stand", h17="hit", hits="hit", stands="stand"), Word] = (
        "stand"
    )
    """What the dealer does on soft 17: `stand` or `hit`."""
    blackjack_pays: Annotated[
        Fraction,
        PlainValidator(_payout),
        PlainSerializer(lambda pays: f"{pays.numerator}:{pays.denominator}"),
    ] = Fraction(3, 2)
    """What a natural pays: any ratio or number."""
    hole_card: Annotated[Literal["peek", "none", "exposed"], _OR_NONE, Word] = "peek"
    """`peek`; `none` (a dealer natural is found last); `exposed` (both dealer cards show)."""
    natural_takes: Annotated[Literal["all", "original"], Word] = "all"
    """With no hole card, whether a dealer natural takes `all` bets or only the `original` one."""
    double: Annotated[Literal["any", "9-11", "10-11", "none"], _OR_NONE, Word] = "any"
    """Hands that may double: `any`, hard `9-11`, hard `10-11`, or `none`."""
    double_after_split: bool = True
    """Whether a split hand may double."""
    double_after_hit: bool = False
    """Whether a hand of three or more cards may double."""
    max_hands: Whole = Field(default=4, ge=1, le=MAX_HANDS)
    """The most hands that splitting can make: 1 (no splits) to 4."""
    resplit_aces: bool = False
    """Whether aces may be split again."""
    hit_split_aces: bool = False
    """Whether split aces are played like any split hand, or get one card each."""
    surrender: Annotated[Literal["none", "late", "early", "early-ten"], _OR_NONE, Word] = "none"
    """`none`; `late`; `early` (before the peek); `early-ten` (early, but never against an ace)."""
    ties: Annotated[Literal["push", "dealer"], Word] = "push"
    """Who wins equal totals: `push` or `dealer`."""
    tied_blackjack: Annotated[Literal["push", "player", "dealer"], Word] = "push"
    """Who wins two naturals: `push`, `player` (paid as a blackjack) or `dealer`."""
    dealer_22: Annotated[Literal["bust", "push"], Word] = "bust"
    """What a dealer's 22 is: a `bust`, or a `push` for the hands still in play."""
    insurance: bool = True
    """Whether insurance is offered against an ace. It never is where both dealer cards show."""
    penetration: Annotated[
        tuple[float, float],
        PlainValidator(_penetration),
        PlainSerializer(lambda ends: ends[0] if ends[0] == ends[1] else list(ends)),
    ] = (0.7, 0.9)
    """Share of the shoe dealt before a shuffle, or a range to draw each cut from; 0 shuffles every round."""
    burn_cards: Whole = Field(default=0, ge=0, le=MAX_DECKS * 52)
    """Cards discarded unseen after each shuffle."""
    table_min: Money = 5
    """The least bet."""
    table_max: Annotated[
        Money | None,
        BeforeValidator(lambda value: None if str(value).lower() in ("none", "no", "false") else value),
        PlainSerializer(lambda value: "none" if value is None else _whole_cents(value)),
    ] = None
    """The greatest bet, or `none`."""

    @model_validator(mode="after")
    def _playable(self) -> Self:
        if self.table_max is not None and self.table_min > self.table_max:
            raise InputError(f"table_min ({self.table_min:g}) is above table_max ({self.table_max:g})")
        if self.decks != "infinite" and self.burn_cards > self.decks * 52 - 4:
            raise InputError(f"burn_cards ({self.burn_cards}) leaves no round in a shoe of {self.decks * 52} cards")
        return self

    @property
    def exposed(self) -> bool:
        """Whether both dealer cards show."""
        return self.hole_card == "exposed"

    @property
    def offers_insurance(self) -> bool:
        """Whether insurance is offered against an ace, which it never is where both dealer cards show."""
        return self.insurance and not self.exposed

    @property
    def surrenders_early(self) -> bool:
        """Whether surrender comes before the peek.

        An exposed natural ends the round at once, so there early surrender is no better than late.
        """
        return self.surrender in ("early", "early-ten") and not self.exposed

    @property
    def natural_takes_all(self) -> bool:
        """Whether a dealer natural is found last, and takes doubles and splits too."""
        return self.hole_card == "none" and self.natural_takes == "all"

    def doubles_on(self, total: int, soft: bool) -> bool:
        """Whether the key `double` allows a hand of this `total`, `soft` or hard, to double."""
        if self.double in ("any", "none"):
            return self.double == "any"
        return not soft and (9 if self.double == "9-11" else 10) <= total <= 11

    def differences(self, other: "Rules") -> dict[str, Any]:
        """This game's value for each key in which the `other` differs."""
        theirs = other.to_dict()
        return {key: value for key, value in self.to_dict().items() if value != theirs[key]}
