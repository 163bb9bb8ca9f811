// Compiles the Rust and writes its glue. Both need the target: rustup target add wasm32-unknown-unknown

import { execFileSync } from "node:child_process";
import { renameSync, rmSync } from "node:fs";

const folder = process.env.CARGO_TARGET_DIR ?? "../../target/wasm";
const target = "wasm32-unknown-unknown";
const cargo = (command, ...rest) =>
  execFileSync("cargo", [command, "--locked", "--target-dir", folder, ...rest], {
    stdio: "inherit",
  });

rmSync("dist", { recursive: true, force: true });
cargo("build", "--profile", "wasm", "--target", target);
cargo(
  "run",
  "--package",
  "heirloom-bindgen",
  "--features",
  "wasm",
  "--bin",
  "wasm-glue",
  "--",
  `${folder}/${target}/wasm/heirloom_wasm.wasm`,
  "dist",
);
renameSync("dist/native.d.ts", "src/native.d.ts");
rmSync("dist/native_bg.wasm.d.ts");
