"""Where our JSONPath departs from kubectl's, its errors, and that it holds one item at a time."""

import json
import weakref
from collections.abc import Sequence

import pytest

from analyzer.kubectl.jsonpath_template import matches_as_json, matches_as_text, parse_template, render
from tests.support import container, dump, kubesnap, pod, write

PODS = [pod("a", spec={"initContainers": []}), pod("b", spec={"initContainers": [container("x"), container("y")]})]


def get(format_):
    return kubesnap("get", "pods", "-n", "shop", "-o", format_, "-f", dump(*PODS))


def test_an_empty_list_does_not_hide_the_matches_after_it():
    assert get("jsonpath={.items[*].spec.initContainers[*].name}").out == "x y"


def test_a_slice_may_reach_past_the_end():
    assert get("jsonpath={.items[0:9].metadata.name}").out == "a b"


def test_an_index_out_of_bounds_is_none_in_a_column():
    assert get("custom-columns=C:.spec.initContainers[1].name").out == "C\n<none>\ny\n"


def test_templates_in_files():
    assert get(f"jsonpath-file={write('t', '{.items[*].metadata.name}!')}").out == "a b!"
    columns = write("c", "NAME  NODE\nmetadata.name   spec.nodeName\n")
    assert get(f"custom-columns-file={columns}").out == "NAME   NODE\na      n1\nb      n1\n"


@pytest.mark.parametrize(
    ("format_", "cause"),
    [
        ("jsonpath", "needs an argument"),
        ("jsonpath={.items", "not closed"),
        ("jsonpath={items}", 'at "items"'),
        ("jsonpath={end}", "has no {range}"),
        ("jsonpath={.items[a]}", 'at "[a]"'),
        ("jsonpath={.items[::0]}", 'at "[::0]"'),
        ("jsonpath={.items[5]}", "index 5, length 2"),
        ("jsonpath={.kind[0]}", "a string is not a list"),
        ('jsonpath={.items[?(@.kind="Pod")]}', "one of =="),
        ("jsonpath={.items[?(@.kind>1)]}", "a string with a number"),
        ('jsonpath={.items[?(@.spec.initContainers[*].name=="x")]}', "one element at a time"),
        ("jsonpath={" + "[0,1]" * 40 + "}", "at most"),
        ("jsonpath=" + "{range @}" * 2000, "at most"),
        ("custom-columns=NAME", "HEADER:PATH"),
        ("custom-columns-file=missing", "cannot read missing"),
        ("go-template={{.kind}}", "jsonpath=..."),
    ],
    ids=lambda text: text[:40],
)
def test_errors_name_their_cause(format_, cause):
    outcome = get(format_)
    assert outcome.code == 2
    assert cause in outcome.err


class Item(dict):
    pass


class Items(Sequence):
    """Makes each item when it is asked for, and counts how many exist at once."""

    def __init__(self, numbers, tally):
        self.numbers, self.tally = numbers, tally

    def __len__(self):
        return len(self.numbers)

    def __getitem__(self, index):
        if isinstance(index, slice):
            return Items(self.numbers[index], self.tally)
        item = Item(n=self.numbers[index])
        self.tally.append(weakref.ref(item))
        assert sum(each() is not None for each in self.tally) <= 3
        return item


@pytest.mark.parametrize("path", ["{.items[*].n}", "{..n}", "{.items[?(@.n>=0)].n}", "{.items[*]['n','m']}"])
def test_items_are_not_kept(path):
    document = {"items": Items(range(20), [])}
    assert json.loads("".join(render(parse_template(path), document, matches_as_json))) == list(range(20))


def test_the_whole_list_is_written_an_item_at_a_time():
    text = "".join(render(parse_template("{@}"), {"items": Items(range(20), [])}, matches_as_text))
    assert json.loads(text) == {"items": [{"n": number} for number in range(20)]}
