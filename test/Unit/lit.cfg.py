"""Runs the GoogleTest programs under lit."""

import os

import lit.formats

config.name = "MVTKit-Unit"
config.test_source_root = os.path.join(config.build_dir, "unittests")
config.test_exec_root = config.test_source_root
config.test_format = lit.formats.GoogleTest(".", "Tests")
