// Runs a WASI command, and exits with its status.
const { readFileSync } = require("fs");
const { WASI } = require("wasi");

const args = process.argv.slice(2);
const wasi = new WASI({ version: "preview1", args, returnOnExit: true });
const code = new WebAssembly.Module(readFileSync(args[0]));
const imports = { wasi_snapshot_preview1: wasi.wasiImport };
try {
  process.exitCode = wasi.start(new WebAssembly.Instance(code, imports));
} catch (trap) {
  console.error(String(trap));
  process.exitCode = 134;
}
