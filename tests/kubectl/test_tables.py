"""The tables of `get`, on objects that no API server of today would give."""

import random

import pytest

from analyzer.kubectl.tables import api_server, cluster, network, openshift, storage, workloads
from analyzer.kubectl.tables.column import Row
from analyzer.kubectl.tabwriter import align_table
from analyzer.model.fields import Fields
from tests.support import ago, condition, dump, kubesnap, node, obj, service, snapshot


def cells(kind, *items):
    outcome = kubesnap("get", kind, "-n", "shop", "--now", ago(0), "-f", dump(*items))
    return [line.split() for line in outcome.out.splitlines()]


def definition(**spec):
    names = {"kind": "Widget", "plural": "widgets", "shortNames": ["wd"]}
    spec |= {"group": "example.com", "names": names}
    return obj("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.example.com", spec=spec)


WIDGET = obj("example.com/v1", "Widget", "w", "shop", spec={"size": 3})


def test_a_custom_kind_without_its_definition():
    assert cells("widgets", WIDGET) == [["NAME", "AGE"], ["w", "24h"]]


def test_columns_are_those_of_the_collected_version():
    def version(name, path):
        column = {"name": f"In-{name}", "type": "integer", "jsonPath": path}
        return {"name": name, "storage": name == "v2", "additionalPrinterColumns": [column]}

    versions = [version("v2", ".spec.count"), version("v1", ".spec.size")]
    assert cells("wd", WIDGET, definition(versions=versions)) == [["NAME", "IN-V1"], ["w", "3"]]


def test_an_old_definition_and_a_path_that_cannot_be_read():
    columns = [{"name": "Size", "type": "string", "JSONPath": ".spec.size"}, {"name": "Odd", "JSONPath": ".a["}]
    old = definition(version="v1", additionalPrinterColumns=columns)
    assert cells("wd", WIDGET, old) == [["NAME", "SIZE", "ODD"], ["w", "3", "<invalid>"]]


def test_a_custom_kind_does_not_get_the_table_of_its_namesake():
    knative = obj("serving.knative.dev/v1", "Service", "k", "shop")
    assert cells("services.serving.knative.dev", knative, service())[0] == ["NAME", "AGE"]


def test_a_cluster_operator_without_its_definition():
    conditions = [condition("Available", "True", 600), condition("Progressing", "False"), condition("Degraded", "True")]
    status = {
        "versions": [{"name": "x", "version": "1"}, {"name": "operator", "version": "4.8.0"}],
        "conditions": conditions,
    }
    operator = obj("config.openshift.io/v1", "ClusterOperator", "dns", status=status)
    assert cells("co", operator)[1] == ["dns", "4.8.0", "True", "False", "True", "10m"]


def test_the_last_row_of_a_long_table_widens_the_first():
    lines = list(align_table(["a\tb"] * 2500 + ["0123456789\tc"]))
    assert lines == ["a" + " " * 12 + "b\n"] * 2500 + ["0123456789   c\n"]


ODD_VALUES = [None, "", "x", -1, 2**70, 1.5, True, ago(5), [], [None, 1, "x", {}, [2]], {"a": [1]}]


class OddFields(Fields):
    """Has every key, at any depth, with a value of any type."""

    def __init__(self, chance):
        super().__init__(chance.choice(ODD_VALUES))
        self.chance = chance

    def __getitem__(self, key):
        return OddFields(self.chance)


@pytest.mark.parametrize(
    "family", [api_server, cluster, network, openshift, storage, workloads], ids=lambda m: m.__name__
)
def test_fields_of_any_type_give_text(family):
    loaded, chance = snapshot(node()), random.Random(1)
    typed = ("Pod", "Node", "Event", "HorizontalPodAutoscaler", "NodeMetrics", "PodMetrics")
    for kind, table in family.TABLES.items():
        for _ in range(0 if kind in typed else 100):
            row = Row(loaded, loaded.nodes[0])
            row.fields = OddFields(chance)
            assert all(isinstance(column.cell(row), str) for column in table)
