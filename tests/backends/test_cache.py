import pytest

from proxygap.backends.cache import Cache
from proxygap.core.records import Record


class Length(Record):
    value: int


def ask(cache, words, die_at=None):
    computed = []

    def compute(new):
        for index, word in enumerate(new):
            if word == die_at:
                raise KeyboardInterrupt
            computed.append(word)
            yield index, Length(value=len(word))

    assert [one.value for one in cache.answers(words, Length, compute)] == list(map(len, words))
    return computed


def test_only_new_questions_are_computed_and_each_once(tmp_path):
    assert ask(Cache(tmp_path), ["a", "bb", "a"]) == ["a", "bb"]
    assert ask(Cache(tmp_path), ["ccc", "bb"]) == ["ccc"]


def test_scopes_share_nothing(tmp_path):
    ask(Cache(tmp_path).within("one model"), ["a"])
    assert ask(Cache(tmp_path).within("another"), ["a"]) == ["a"]


def test_an_interrupted_call_resumes(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        ask(Cache(tmp_path), ["a", "bb", "ccc"], die_at="ccc")
    assert ask(Cache(tmp_path), ["a", "bb", "ccc"]) == ["ccc"]


def test_of_two_answers_to_one_question_the_first_stored_wins(tmp_path):
    def slow(new):
        yield 0, Length(value=1)
        assert ask(Cache(tmp_path), ["bb"]) == ["bb"]
        yield 1, Length(value=99)

    assert [one.value for one in Cache(tmp_path).answers(["a", "bb"], Length, slow)] == [1, 2]
    assert ask(Cache(tmp_path), ["a", "bb"]) == []


def test_torn_and_altered_lines_are_computed_again(tmp_path):
    ask(Cache(tmp_path), ["a", "bb", "ccc"])
    (file,) = tmp_path.iterdir()
    file.write_bytes(file.read_bytes().replace(b'"value":1', b'"value":9')[:-5])
    assert ask(Cache(tmp_path), ["a", "bb", "ccc"]) == ["a", "ccc"]
