import os
import subprocess
import sys
import time
import tomllib
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from unittest import mock

import psutil
import pytest
from packaging.requirements import Requirement

import analyzer
from analyzer.loading.decoding import fast_path, workers
from analyzer.loading.parsing import fast_yaml
from scripts.dependencies import dependencies
from tests.loading import forms
from tests.support import HEALTHY, INCIDENT, ROOT, as_json, as_list, fixture_items, kubesnap, pod, write


def everything(loaded):
    fields = [loaded.store.fields(each) for index in loaded.objects.values() for each in index.values()]
    return analyzer.to_json(analyzer.report(loaded)), fields


@pytest.mark.parametrize("form", ["YAML", "JSON", "tree"])
def test_workers_give_the_same_objects(form, monkeypatch):
    items = [*fixture_items(), pod(cpu="2", limits={"cpu": "1"}), pod("bad", cpu="x")]
    if form == "tree":
        path = write("tree.tar", forms.tar(forms.LAYOUTS["OpenShift must-gather"]))
    else:
        path = write("big", (as_json if form == "JSON" else forms.as_yaml)(as_list(items * 10)))
    alone = everything(analyzer.load(path))
    monkeypatch.setattr(workers, "START_AFTER", 0)
    # The workers import the real one, so only work that falls back to this process fails.
    monkeypatch.setattr(fast_path, "run_to_json", None)
    assert everything(analyzer.load(path, processes=2)) == alone


def test_a_workers_exception_is_not_swallowed(monkeypatch):
    monkeypatch.setattr(workers, "START_AFTER", 0)
    pool, pids = workers.Workers(2), []
    pool.run(os.getpid, 1, pids.append)
    pool.wait()
    pool.run(partial(int, "x"), 1, pids.append)
    with pytest.raises(ValueError, match="invalid literal"):
        pool.wait()
    pool.close()
    assert pids != [os.getpid()]


def test_workers_end_with_their_parent():
    script = (
        "import os, time\nfrom analyzer.loading.decoding import workers\nworkers.START_AFTER = 0\n"
        "pool = workers.Workers(2)\npool.run(os.getpid, 1, lambda pid: print(pid, flush=True))\npool.wait()\ntime.sleep(60)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    for _ in range(200):
        try:
            if worker.status() == psutil.STATUS_ZOMBIE:
                return
        except psutil.NoSuchProcess:
            return
        time.sleep(0.05)
    worker.kill()
    pytest.fail("the worker outlived its parent")


def test_threads_do_not_disturb_each_other_or_the_process():
    wanted = {path: everything(analyzer.load(path)) for path in (HEALTHY, INCIDENT)}
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with mock.patch("os.dup2", None), mock.patch("gc.disable", None), ThreadPoolExecutor(4) as pool:
            paths = [HEALTHY, INCIDENT] * 8
            assert list(pool.map(lambda path: everything(analyzer.load(path)), paths)) == [wanted[p] for p in paths]
    finally:
        sys.setswitchinterval(interval)


def test_the_command_hides_what_the_parser_writes():
    path = write("dump.yaml", INCIDENT.read_text().replace("kind: Pod", "kind: Pod: x: y", 1))
    done = subprocess.run(
        [sys.executable, "-m", "analyzer", "report", path], capture_output=True, text=True, check=False
    )
    assert [line.split(":")[0] for line in done.stderr.splitlines()] == ["warning"]


def test_without_rapidyaml_the_result_is_the_same_and_it_is_said_once():
    script = "import sys; sys.modules['ryml'] = None; from analyzer.cli.main import main; main()"
    arguments = ["diff", str(HEALTHY), str(INCIDENT), "-o", "json"]
    done = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == (kubesnap(*arguments).out, f"warning: {fast_yaml.SLOW_WITHOUT_IT}\n")


def test_the_library_warns_without_rapidyaml(monkeypatch):
    monkeypatch.setattr(fast_yaml, "is_installed", lambda: False)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default")
        assert len(analyzer.load(HEALTHY).nodes) == len(analyzer.load(INCIDENT).nodes) == 6
    assert [str(each.message) for each in caught] == [fast_yaml.SLOW_WITHOUT_IT]


def test_rapidyaml_is_required_only_where_it_has_a_wheel():
    config = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["metadata"]["hooks"]["custom"]

    def needs_it(host_type, python):
        listed = map(Requirement, dependencies(config, host_type))
        return any(each.name == "rapidyaml" and each.marker.evaluate({"python_version": python}) for each in listed)

    systems = [("x86_64-pc-linux-gnu", "3.14"), ("x86_64-pc-linux-gnu", "3.15"), ("x86_64-alpine-linux-musl", "3.12")]
    assert [needs_it(*system) for system in systems] == [True, False, False]
