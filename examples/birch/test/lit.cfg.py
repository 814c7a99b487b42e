"""Configures lit. `birch-llc` compiles IR, and `birch-run` runs C under qemu."""

import os

import lit.formats

config.name = "Birch"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".ll", ".mir"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.join(config.source_dir, "test")
config.test_exec_root = os.path.join(config.build_dir, "test")
config.environment["BIRCH_PLUGIN"] = os.path.join(config.build_dir, "Birch.so")
config.environment["PATH"] = os.pathsep.join(
    [os.path.join(config.test_source_root, "Inputs")]
    + config.tool_dirs
    + [config.environment["PATH"]]
)
