import random

import pytest

from termatlas.stages.shards import MOST_FILL, Size, cut

USUAL = Size(items=32, bytes=4000)


def shards_of(files):
    return [tuple(shard) for shard in cut(sorted(files), lambda file: file, USUAL)]


@pytest.mark.parametrize("seed", range(5))
def test_shards_are_bounded_and_a_new_file_changes_few(seed):
    chance = random.Random(seed)
    files = [(str(chance.random()), chance.choice([10, 100, 500])) for _ in range(3010)]
    before, after = shards_of(files[10:]), shards_of(files)
    assert [file for shard in after for file in shard] == sorted(files)
    assert max(map(len, after)) <= MOST_FILL * USUAL.items
    assert max(sum(size for _, size in shard[:-1]) for shard in after) < MOST_FILL * USUAL.bytes
    assert len(set(after) - set(before)) <= 30 < len(after) / 5
