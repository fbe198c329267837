# Free Bet: six decks, H17. The house puts up doubles on 9 to 11 and splits of all but tens; its 22 pushes.
decks: 6
soft_17: hit
dealer_22: push
free_double: 9-11
free_split: all-but-tens
resplit_aces: true
