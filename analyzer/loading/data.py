"""The YAML files that are part of kubesnap."""

from importlib import resources
from typing import Any

import msgspec

from analyzer.loading.parsing import fast_yaml


def read_data(package: str, name: str) -> Any:
    """PyYAML would add a tenth to a short run, so it reads only what the fast parser does not."""
    text = resources.files(package).joinpath(name).read_bytes()
    if json := fast_yaml.to_json(text):
        return msgspec.json.decode(json)
    import yaml

    return yaml.load(text, yaml.CSafeLoader)
