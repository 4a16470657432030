import random

from hierparse.text.offsets import replaced


def test_the_map_leads_each_kept_character_back_to_itself():
    generator = random.Random(0)
    for _ in range(500):
        text = "".join(map(chr, range(0x4E00, 0x4E00 + generator.randint(1, 12))))  # all differ
        edges = sorted(generator.choices(range(len(text) + 1), k=2 * generator.randint(0, 3)))
        spans = zip(edges[::2], edges[1::2], strict=True)
        changed, offsets = replaced(text, [(*s, "x" * generator.randint(0, 3)) for s in spans])
        for place, character in enumerate(changed):
            if character != "x":
                origin = text.index(character)
                assert offsets.span(place, place + 1) == (origin, origin + 1)
                assert offsets.place_of(origin) == place
        starts = list(map(offsets.start, range(len(changed) + 1)))
        assert starts == sorted(starts) and starts[-1] == len(text)
