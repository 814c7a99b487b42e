"""Configures lit. LLVM 22's tools and ours are on the PATH by their plain names."""

import os
import shlex
import sys

import lit.formats

config.name = "MVTKit"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".ll", ".td", ".test", ".c", ".cpp", ".mir"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.join(config.source_dir, "test")
config.test_exec_root = os.path.join(config.build_dir, "test")
config.environment["BUILD_DIR"] = config.build_dir
# A rustc from rustup finds its toolchain by these.
config.environment.update(
    {key: os.environ[key] for key in ("HOME", "RUSTUP_HOME") if key in os.environ}
)
config.environment["PATH"] = os.pathsep.join(
    [
        os.path.join(config.build_dir, "bin"),
        config.llvm_tools_dir,
        config.environment["PATH"],
    ]
)

for name, path in {
    "%{plugin}": os.path.join(config.build_dir, "lib", "MVTKitPlugin.so"),
    "%{run}": os.path.join(config.source_dir, "scripts", "run-on"),
    "%{root}": config.source_dir,
    "%{build}": config.build_dir,
}.items():
    config.substitutions.append((name, shlex.quote(path)))

# Projects that the tests configure are compiled as this one is.
config.environment.update(config.toolchain, CMAKE_GENERATOR="Ninja")
config.substitutions.append(("%{python}", shlex.quote(sys.executable)))
if "Clang" in config.compiler_id:
    config.available_features.add("libfuzzer")
if "-fsanitize=" in config.toolchain["CXXFLAGS"]:
    config.available_features.add("sanitizers")
