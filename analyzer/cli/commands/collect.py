"""`kubesnap collect`."""

from importlib import resources

from analyzer.cli import console


def collect() -> None:
    """Print a shell script that collects a bundle from a cluster.

    Send it to whoever can reach the cluster. It needs only kubectl and tar, and it only reads. It takes every kind,
    and the logs of what fails and of the infrastructure, but no Secret's values.

    \b
    Examples:
      kubesnap collect > collect.sh
      sh collect.sh bundle.tar.gz
      sh collect.sh bundle.tar.gz shop kube-system
    """
    console.write([resources.files("analyzer.cli").joinpath("collect.sh").read_text(encoding="utf-8")])
