"""Measure kubesnap and its peers in one run, check the answers, and print Markdown tables."""

import argparse
import json
import os
import platform
import shutil
import sys
from pathlib import Path

from benchmarks.growth import GROWTHS
from benchmarks.inputs import Inputs
from benchmarks.manifests import write_release
from benchmarks.measure import Cost, measure
from benchmarks.shapes import SHAPES

ROOT = Path(__file__).parent.parent
KUBESNAP = [sys.executable, "-m", "analyzer"]
PYYAML = "import sys, yaml; yaml.load(open(sys.argv[1], 'rb'), yaml.CSafeLoader)"
REGEX = r"import re, sys; re.findall(rb'\n- ', open(sys.argv[1], 'rb').read())"
GUNZIP = "import gzip, sys\nwith gzip.open(sys.argv[1]) as f:\n while f.read(1 << 20): pass"
DIAGNOSE = """
import gc, sys, time, analyzer.loading.loader
from analyzer.features.check.check import DEFAULT_CONFIG, cluster_health, context_of, diagnose
gc.disable()
context = context_of(analyzer.loading.loader.load(sys.argv[1]), DEFAULT_CONFIG, logs=True)
symptoms = [each for own in cluster_health(context).symptoms.values() for each in own if each.is_current]
start = time.process_time()
diagnose(context, symptoms)
print(time.process_time() - start)
"""
ZONE = "topology.kubernetes.io/zone=region-1a"


class Benchmark:
    def __init__(self, options: argparse.Namespace) -> None:
        self.inputs, self.runs, self.output = Inputs(options.folder), options.runs, options.folder / "output"
        self.released, self.bundle = options.released, options.bundle
        # The index goes beside the inputs, and the snapshot that the user has in use stays as it is.
        os.environ["XDG_CACHE_HOME"] = os.environ["XDG_STATE_HOME"] = str(options.folder.absolute())

    def kubesnap(self, *arguments: str | Path, runs: int = 0, totals_of: Path | None = None) -> Cost:
        codes = (0, 1, 3) if arguments[0] in ("check", "whatif") else (0,)
        cost = measure([*KUBESNAP, *map(str, arguments), "--strict"], self.output, runs or self.runs, codes)
        if totals_of:
            self.verify(totals_of)
        return cost

    def verify(self, dump: Path) -> None:
        """The last output, against the totals that the generator worked out on its own."""
        wanted, answer = json.loads(Path(f"{dump}.totals.json").read_text()), json.loads(self.output.read_bytes())
        got = {
            node["name"]: {
                f"{r}_{s}": node["resources"][r][s] for r in ("cpu", "memory") for s in ("requests", "limits")
            }
            | {"pods": node["pods"]}
            for node in answer.get("nodes") or answer["groups"]
        }
        if got != wanted or answer["problems"]:
            raise SystemExit(f"{dump}: the answer is wrong")

    def peers(self) -> None:
        dump = self.inputs.dump(10_000)
        heading("10,000 pods against the peers", "kubectl's CPU time over this", "target")
        peers = {
            "kubectl label --local": ["kubectl", "label", "--local", "-f", str(dump), "x=y", "-o", "name"],
            "yq": ["yq", ".items | length", str(dump)],
            "PyYAML's C loader": [sys.executable, "-c", PYYAML, str(dump)],
        }
        costs = {name: measure(command, self.output) for name, command in peers.items() if shutil.which(command[0])}
        costs["the limit: one regex pass"] = measure([sys.executable, "-c", REGEX, str(dump)], self.output, self.runs)
        costs["validate"] = self.kubesnap("validate", dump, "-o", "json")
        if json.loads(self.output.read_bytes())["counts"]["pods"] != 10_000:
            raise SystemExit(f"{dump}: validate has miscounted")
        costs["report -o json"] = self.kubesnap("report", dump, "-o", "json", totals_of=dump)
        kubectl = costs.get("kubectl label --local")
        for name, cost in costs.items():
            row(name, cost, kubectl and kubectl.cpu / cost.cpu, {"validate": "15", "report -o json": "8"}.get(name, ""))
        for name in peers.keys() - costs.keys():
            print(f"| {name} | not on PATH |")

    def commands(self, pods: int, runs: int = 0) -> None:
        dump, other = self.inputs.dump(pods), self.inputs.dump(pods, seed=2)
        heading(f"Every command at {pods:,} pods", "CPU time over report's", "target")
        report = self.kubesnap("report", dump, "-o", "json", runs=runs, totals_of=dump)
        row("report -o json", report, 1, "")
        pod = _first_name(dump, "kube-proxy-")
        tight = "1.5" if pods == 10_000 else "3"
        for target, *arguments in (
            ("3", "check"),
            (tight, "capacity", "--by", "workload"),
            ("3", "utilization"),
            (tight, "describe", "pod", pod, "-n", "kube-system"),
            ("3", "describe", "nodes"),
            (tight, "get", "pods", "-A"),
            ("3", "why", "pod", "-A"),
            ("3", "why", "hpa", "-A"),
            ("3", "whatif", "--drain", ZONE),
            ("3", "whatif", "--hpa-max"),
            ("3", "timeline"),
            ("3", "get", "pods", "-A", "-o", "json"),
            ("3", "get", "pods", "-A", "-o", "yaml"),
            ("3", "describe", "pods", "-A"),
        ):
            cost = self.kubesnap(*arguments, "-f", dump, runs=runs)
            row(" ".join(arguments).replace(ZONE, "ZONE").replace(pod, "NAME"), cost, cost.cpu / report.cpu, target)
        for redact in (["redact"], ["redact", "--anonymize"]):
            copy = self.inputs.folder / "redacted.yaml"
            cost = self.kubesnap(*redact, dump, "--output-file", copy, runs=runs)
            row(" ".join(redact), cost, cost.cpu / report.cpu, "")
            Path(f"{copy}.mapping").unlink(missing_ok=True)  # or the next dump would extend it
        cost = self.kubesnap("diff", dump, other, runs=runs)
        row("diff, with another cluster", cost, cost.cpu / report.cpu, "6")

    def forms(self, pods: int, runs: int = 0) -> None:
        plain = self.inputs.dump(pods)
        heading(f"report -o json on other forms, at {pods:,} pods", "CPU time a byte, over plain's", "target")
        dumps = {"plain": plain} | {
            flag: self.inputs.dump(pods, flag) for flag in ("--unique", "--managed-fields", "--json")
        }
        saved = {form: self.inputs.saved(plain, form) for form in ("crlf", "indented", "gz", "must-gather")}
        rate = 0.0
        for name, path in (dumps | saved).items():
            cost = self.kubesnap("report", path, "-o", "json", runs=runs, totals_of=dumps.get(name, plain))
            files = [plain] if name == "gz" else [each for each in (path, *path.rglob("*")) if each.is_file()]
            size = sum(each.stat().st_size for each in files)
            rate = rate or cost.cpu / size
            row(f"{name} ({size / 1e6:,.0f} MB)", cost, cost.cpu / size / rate, "" if name == "plain" else "2")

    def logs(self) -> None:
        plain = self.inputs.dump(10_000)
        heading("A bundle whose logs are ten times its objects", "CPU time over the allowance", "target")
        alone = self.kubesnap("report", self.inputs.saved(plain, "tgz"), "-o", "json", totals_of=plain)
        bundle = self.inputs.saved(plain, "logs.tgz")
        unpacking = measure([sys.executable, "-c", GUNZIP, str(bundle)], self.output, self.runs)
        whole = self.kubesnap("report", bundle, "-o", "json", totals_of=plain)
        row("the objects alone", alone, None, "")
        row("decompressing the bundle", unpacking, None, "")
        row("the bundle", whole, whole.cpu / (unpacking.cpu + 1.2 * alone.cpu), "1")

    def scale(self) -> None:
        heading("report -o html at full size", "wall over CPU time", "target")
        costs = {}
        for pods in (15_000, 150_000):
            costs[pods] = cost = self.kubesnap("report", self.inputs.dump(pods), "-o", "html", runs=min(self.runs, 2))
            page = self.output.stat().st_size / 1e6
            row(f"{pods:,} pods (a page of {page:.1f} MB)", cost, cost.wall / cost.cpu, "0.8" * (pods > 15_000))
        small, large = costs.values()
        print(f"\nTen times the pods take {large.cpu / small.cpu:.1f} times the CPU time", end=" ")
        print(f"and {large.wall / small.wall:.1f} times the wall time (target: 12).")

    def release(self, pods: int) -> None:
        if not self.released:
            return
        heading(f"Side by side with the last release, at {pods:,} pods", "CPU time over the release's", "target")
        dump, copy = self.inputs.dump(pods), self.inputs.folder / "redacted.yaml"
        cases: dict[str, tuple[str, list[str | Path]]] = {
            "report": ("0.5", ["report", dump]),
            "validate": ("0.5", ["validate", dump]),
            "report, no two pods alike": ("1", ["report", self.inputs.dump(pods, "--unique")]),
        }
        if pods == 10_000:
            cases["redact"] = "0.33", ["redact", dump, "--output-file", copy]
            cases["redact --anonymize"] = "0.33", ["redact", dump, "--anonymize", "--output-file", copy]
            if self.bundle:
                cases[f"report on {self.bundle.name}"] = "1", ["report", self.bundle]
        for name, (target, arguments) in cases.items():
            rounds = 1 if pods > 10_000 else self.runs if arguments[0] == "redact" else 3 * self.runs
            befores, afters = [], []
            for _ in range(rounds):  # in turns, so that a slow minute of the machine hits both
                for command, costs in (([self.released], befores), (KUBESNAP, afters)):
                    Path(f"{copy}.mapping").unlink(missing_ok=True)
                    costs.append(measure([*command, *map(str, arguments)], self.output))
            row(f"{name}, the release", min(befores), None, "")
            row(name, min(afters), min(afters).cpu / min(befores).cpu, target)

    def growth(self) -> None:
        heading("Growth, at the larger size", "CPU time over that for a tenth", "target")
        for name, growth in GROWTHS.items():
            costs = []
            for size in growth.sizes:
                folder = self.inputs.folder / "growth"
                shutil.rmtree(folder, ignore_errors=True)
                costs.append(self.kubesnap(*growth.write(size, folder), runs=1))
            row(f"{growth.sizes[1]:,} {name}", costs[1], costs[1].cpu / costs[0].cpu, "15")

    def memory(self) -> None:
        heading("The largest commands at 150,000 pods", "MiB over 768", "target")
        alike, unique = self.inputs.dump(150_000), self.inputs.dump(150_000, "--unique")
        copy = self.inputs.folder / "redacted.yaml"
        cases: dict[str, list[str | Path]] = {
            "report -o html": ["report", alike, "-o", "html"],
            "report -o html, no two pods alike": ["report", unique, "-o", "html"],
            "whatif --drain ZONE, no two pods alike": ["whatif", unique, "--drain", ZONE],
            "timeline, no two pods alike": ["timeline", unique],
            "diff, no two pods alike on one side": ["diff", alike, unique],
            "redact --anonymize, no two pods alike": ["redact", unique, "--anonymize", "--output-file", copy],
        }
        for name, arguments in cases.items():
            cost = self.kubesnap(*arguments, runs=1)
            row(name, cost, cost.mib / 768, "1")
        Path(f"{copy}.mapping").unlink()
        cost = measure([*KUBESNAP, "use", str(unique)], self.output)
        row("use, no two pods alike", cost, cost.mib / 768, "1")
        measure([*KUBESNAP, "use", "--clear"], self.output)

    def index(self, pods: int) -> None:
        dump, fixture = self.inputs.dump(pods), ROOT / "fixtures/incident.yaml"
        heading(f"After `use`, at {pods:,} pods", "CPU time over that without it, or on a fixture", "target")
        without = {command: self.kubesnap(command, dump, "-o", "json", runs=1) for command in ("report", "check")}
        row("use", measure([*KUBESNAP, "use", str(dump)], self.output), None, "")
        for command, before in without.items():
            cost = self.kubesnap(command, "-o", "json", totals_of=dump if command == "report" else None)
            row(command, cost, cost.cpu / before.cpu, "0.2" if command == "report" else "")
        for command in (
            "describe pod {pod} -n kube-system",
            "describe node {node}",
            "get pod {pod} -n kube-system -o yaml",
        ):
            large = command.format(pod=_first_name(dump, "kube-proxy-"), node=_first_name(dump, ""))
            small = command.format(pod=_first_name(fixture, "kube-proxy-"), node="general-b1")
            cost, on_fixture = (
                self.kubesnap(*large.split(), runs=5),
                self.kubesnap(*small.split(), "-f", fixture, runs=5),
            )
            row(command.format(pod="NAME", node="NAME"), cost, cost.cpu / on_fixture.cpu, "3")
        measure([*KUBESNAP, "use", "--clear"], self.output)

    def shapes(self) -> None:
        heading("Awkward shapes, at the larger size", "CPU time over that for a tenth of the pods", "target")
        for name, shape in SHAPES.items():
            costs = []
            for pods in shape.sizes:
                path = self.inputs.folder / f"{name}-{pods}.json"
                shape.write(pods, path)
                costs.append(self.kubesnap(*shape.command, "-f", path))
            row(f"{name}, {shape.sizes[1]:,} pods", costs[1], costs[1].cpu / costs[0].cpu, "15")

    def consolidate(self) -> None:
        heading("whatif --consolidate", "CPU time over report's", "target")
        inputs = {"10,000 pods": self.inputs.dump(10_000)}
        for pods in (3_000, 30_000):
            inputs[f"{pods:,} pods, half empty"] = path = self.inputs.folder / f"half-empty-{pods}.json"
            SHAPES["helm"].write(pods, path)
        for name, path in inputs.items():
            report = self.kubesnap("report", path, "-o", "json")
            cost = self.kubesnap("whatif", path, "--consolidate", "-o", "json")
            answer = json.loads(self.output.read_bytes())
            if answer["unplaced"] or not answer["removable"]:
                raise SystemExit(f"{path}: the answer is wrong")
            counts = f"{len(answer['removable'])} of {answer['consolidation']['nodes']:,} nodes go"
            row(f"{name} ({counts})", cost, cost.cpu / report.cpu, "10")

    def diagnosis(self) -> None:
        heading("Diagnosis, at 10,000 pods", "CPU time over the rest of the report's", "target")
        dump = self.inputs.dump(10_000)
        report = self.kubesnap("report", dump, "-o", "json", totals_of=dump)
        measure([sys.executable, "-c", DIAGNOSE, str(dump)], self.output)
        seconds = float(self.output.read_text())
        row("report -o json", report, None, "")
        row("diagnosis alone", Cost(seconds, seconds, 0), seconds / (report.cpu - seconds), "0.15")

    def apply(self) -> None:
        heading("200 changed workloads, applied at 10,000 pods", "CPU time over report's", "target")
        dump, release = self.inputs.dump(10_000), self.inputs.folder / "release.yaml"
        write_release(self.inputs.dump(10_000, "--json"), 200, release)
        report = self.kubesnap("report", dump, "-o", "json", totals_of=dump)
        cost = self.kubesnap("whatif", dump, "--apply", release, "-o", "json")
        rollouts = sum(each["rollout"] is not None for each in json.loads(self.output.read_bytes())["workloads"])
        if rollouts != 200:
            raise SystemExit(f"{release}: {rollouts} of 200 workloads were rolled out")
        row("report -o json", report, 1, "")
        row("whatif --apply -o json", cost, cost.cpu / report.cpu, "2")

    def history(self) -> None:
        heading("Many snapshots of 3,000 pods", "CPU time over that of as many checks", "target")
        dump = self.inputs.dump(3_000)
        check = self.kubesnap("check", dump, "-o", "json")
        row("check", check, None, "")
        for count in (5, 50):
            folder = self.inputs.folder / f"series-{count}"
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            for number in range(count):
                (folder / f"{number}.yaml").hardlink_to(dump)
            cost = self.kubesnap("history", folder, "-o", "json", runs=1)
            if [each["gap"] for each in json.loads(self.output.read_bytes())["snapshots"]] != [None] * count:
                raise SystemExit(f"{folder}: not every snapshot was used")
            row(f"history of {count}", cost, cost.cpu / (count * check.cpu), "1.2")

    def start(self) -> None:
        heading("Start-up", "seconds more than Python's", "target")
        python = measure([sys.executable, "-c", "pass"], self.output, 10)
        describe = self.kubesnap("describe", "node", "general-b1", "-f", ROOT / "fixtures/incident.yaml", runs=10)
        row("python -c pass", python, None, "")
        row("describe node, on a fixture", describe, describe.wall - python.wall, "0.3")


def _first_name(dump: Path, prefix: str) -> str:
    with dump.open() as file:
        return next(line.split()[1] for line in file if line.startswith(f"    name: {prefix}"))


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n\n| | CPU s | wall s | MiB | {' | '.join(columns)} |\n|---|--:|--:|--:|--:|--:|", flush=True)


def row(name: str, cost: Cost, ratio: float | None, target: str) -> None:
    memory, shown = f"{cost.mib:,.0f}" if cost.mib else "", f"{ratio:.2f}" if ratio else ""
    print(f"| {name} | {cost.cpu:.2f} | {cost.wall:.2f} | {memory} | {shown} | {target} |", flush=True)


def main() -> None:
    parts = {
        "start": Benchmark.start,
        "history": Benchmark.history,
        "peers": Benchmark.peers,
        "commands": lambda benchmark: benchmark.commands(10_000),
        "forms": lambda benchmark: benchmark.forms(10_000),
        "logs": Benchmark.logs,
        "release": lambda benchmark: benchmark.release(10_000),
        "growth": Benchmark.growth,
        "shapes": Benchmark.shapes,
        "consolidate": Benchmark.consolidate,
        "diagnosis": Benchmark.diagnosis,
        "apply": Benchmark.apply,
        "index": lambda benchmark: benchmark.index(10_000),
        "large-index": lambda benchmark: benchmark.index(150_000),
        "large-release": lambda benchmark: benchmark.release(150_000),
        "memory": Benchmark.memory,
        "scale": Benchmark.scale,
        "large-commands": lambda benchmark: benchmark.commands(150_000, runs=1),
        "large-forms": lambda benchmark: benchmark.forms(150_000, runs=1),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; by default all")
    parser.add_argument("--folder", type=Path, default=ROOT / "out/benchmark", help="for the inputs: 14 GB in all")
    parser.add_argument("--runs", type=int, default=3, help="of each short command; the best counts")
    parser.add_argument("--released", metavar="COMMAND", help="an installed release, to compare with")
    parser.add_argument("--bundle", type=Path, help="a real bundle, to compare on as well")
    options = parser.parse_args()
    if unknown := set(options.parts) - parts.keys():
        parser.error(f"no such part: {', '.join(unknown)}")
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, {os.cpu_count()} cores.")
    for name in options.parts or parts:
        parts[name](Benchmark(options))


if __name__ == "__main__":
    main()
