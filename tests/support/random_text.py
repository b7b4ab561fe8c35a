"""Seeded text with the characters that tend to break things."""

import random

ALPHABET = 'ab \n"\\:/.#?@[]%中😀\ud83d\x00'


def texts(seed, longest):
    chance = random.Random(seed)
    return ["".join(chance.choices(ALPHABET, k=chance.randrange(longest))) for _ in range(500)]
