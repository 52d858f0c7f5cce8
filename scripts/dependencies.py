"""The package's dependencies, for the build. A hook chooses them because no marker tells musl (Alpine) from glibc."""

import sysconfig


def dependencies(config, host_type):
    if "musl" in host_type:
        return config["everywhere"]
    return config["everywhere"] + config["except-on-musl"]


def get_metadata_hook():
    from hatchling.metadata.plugin.interface import MetadataHookInterface

    class Hook(MetadataHookInterface):
        def update(self, metadata):
            metadata["dependencies"] = dependencies(self.config, sysconfig.get_config_var("HOST_GNU_TYPE") or "")

    return Hook
