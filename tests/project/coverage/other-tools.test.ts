import { describe, expect, it } from "vitest";
import { code, hidden, sources, thresholds, workflow } from "./support.js";

describe("Go", () => {
  const [CART, REFUND, TAX] = ["cart/cart.go", "internal/billing/refund.go", "internal/billing/tax/tax.go"];
  const SHOP = { "go.mod": "module example.com/shop\n", ...sources(CART, REFUND, TAX) };
  const COVER = "go test -coverprofile=c.out ./...";

  it.each([
    [[COVER, "grep -v shop/cart c.out > d.out"], [CART]],
    [
      [COVER, String.raw`cat c.out | grep -v 'cart\|/tax/' > d.out`],
      [CART, TAX],
    ],
    [[COVER, "grep -v 'cart|tax' c.out > d.out"], []],
    [
      [COVER, "grep -v -e tax.go -e cart.go < c.out > d.out"],
      [CART, TAX],
    ],
    [[COVER, String.raw`sed -i '/\/tax\//d' c.out`], [TAX]],
    [[COVER, "grep -v ^cart c.out"], []],
    [[COVER, "go tool cover -func=c.out | grep -v cart"], []],
    [[COVER, "grep -v cart notes.txt"], []],
    [["go test -cover -timeout 5m ./cart ./internal/billing"], [TAX]],
    [["go test -cover ./cart", "go test -cover ./internal/..."], []],
    [["go test -coverpkg=example.com/shop/internal/... ./..."], [CART]],
    [["go test -coverpkg=./... ./cart"], []],
    [["go test -cover $(go list ./... | grep -v /billing)"], [REFUND, TAX]],
    [[COVER, "go vet $(go list ./... | grep -v /billing)"], []],
    [["go test -cover $PACKAGES"], []],
    [["go test ./cart"], []],
    [["cd cart && go test -coverprofile c.out"], []],
  ])("follows %j", async (commands, expected) => {
    expect(await hidden({ ...SHOP, ...workflow(...commands) })).toEqual(expected);
  });

  it("finds a build tag that only the coverage run sets", async () => {
    const files = { ...SHOP, [TAX]: `//go:build linux && !lean\n\n${code(TAX)}` };
    const cover = "go test -tags lean -cover ./...";
    expect(await hidden({ ...files, ...workflow(cover, "go build ./...") })).toEqual([TAX]);
    expect(await hidden({ ...files, ...workflow(cover, "go build -tags lean ./...") })).toEqual([]);
  });

  it("takes a run over one corner of a large module for a side run", async () => {
    const many = sources(...Array.from({ length: 20 }, (_, n) => `p${n}/a.go`));
    expect(await hidden({ ...SHOP, ...many, ...workflow("go test -cover ./cart") })).toEqual([]);
  });

  it("reads go-test-coverage", async () => {
    const files = { ...SHOP, ".testcoverage.yml": "threshold:\n  total: 95\nexclude:\n  paths:\n    - ^cart\n" };
    expect(await hidden(files)).toEqual([CART]);
    expect(await thresholds(files)).toEqual([".testcoverage.yml:2 total=95"]);
  });
});

describe("Rust", () => {
  const [CLI, NET, TOOL] = ["src/cli.rs", "src/net/tcp.rs", "crates/ui/src/lib.rs"];
  const SHOP = {
    "Cargo.toml": `[package]\nname = "shop"\n`,
    "crates/ui/Cargo.toml": `[package]\nname = "shop-ui"\n`,
    ...sources(CLI, NET, TOOL),
  };

  it.each([
    ["a filename regex", workflow("cargo llvm-cov --ignore-filename-regex '/net/'"), [NET]],
    ["an excluded package", workflow("cargo llvm-cov --workspace --exclude shop-ui"), [TOOL]],
    ["a package that is only not tested", workflow("cargo llvm-cov --workspace --exclude-from-test shop-ui"), []],
    [
      "tarpaulin's list of words",
      workflow("cargo tarpaulin --exclude-files src/cli.rs '*/tcp.rs' --out Xml"),
      [CLI, NET],
    ],
    ["a star that crosses folders", { "tarpaulin.toml": `[a]\nexclude-files = ["src/*"]` }, [CLI, NET]],
    ["tarpaulin.toml first", { "tarpaulin.toml": "[a]", ".tarpaulin.toml": `[a]\nexclude-files = ["src/*"]` }, []],
    [
      "profiles that are merged",
      { "tarpaulin.toml": `[a]\nexclude-files = ["src/*"]\n[b]\nexclude-files = ["*cli.rs"]` },
      [CLI],
    ],
    ["a file's attribute", { [CLI]: `#![cfg_attr(coverage_nightly, coverage(off))]\n${code(CLI)}` }, [CLI]],
    ["a module's attribute", { "src/lib.rs": "#[cfg(not(tarpaulin_include))]\npub mod net;\nmod cli;" }, [NET]],
    ["one function of two", { [CLI]: `#[coverage(off)]\n${code(CLI, 2)}` }, []],
  ])("reads %s", async (_, configs, expected) => {
    expect(await hidden({ ...SHOP, ...configs })).toEqual(expected);
  });

  it("gives the thresholds", async () => {
    const files = { "tarpaulin.toml": "[a]\nfail-under = 70", ...workflow("cargo llvm-cov --fail-under-lines 85") };
    expect(await thresholds(files)).toEqual([
      ".github/workflows/ci.yml:6 --fail-under-lines=85",
      "tarpaulin.toml:2 a.fail-under=70",
    ]);
  });
});

describe("services", () => {
  const [CLI, CLIENT, DEEP] = ["src/cli.py", "src/client/c.py", "src/client/deep/z.py"];
  const SHOP = sources(CLI, CLIENT, DEEP);

  it.each([
    ["src/cli", [CLI, CLIENT, DEEP]],
    ["client", []],
    ["src/client/*", [CLIENT]],
    ["**/deep", [DEEP]],
    [".*z.py$", [DEEP]],
  ])("matches %s as Codecov does", async (pattern, expected) => {
    expect(await hidden({ ...SHOP, ".codecov.yml": `ignore:\n  - "${pattern}"\n` })).toEqual(expected);
  });

  it("counts an informational Codecov status as no threshold at all", async () => {
    const status = "coverage:\n  status:\n    project:\n      default:\n        target: 80%\n";
    expect(await thresholds({ "codecov.yml": status })).toEqual(["codecov.yml:5 project.default.target=80"]);
    expect(await thresholds({ "codecov.yml": `${status}        informational: true\n` })).toEqual([
      "codecov.yml:6 project.default.target=0",
    ]);
  });

  it.each([
    ["sonar.exclusions=src/client/*", [CLIENT]],
    ["sonar.coverage.exclusions : **/cli.py,\\\n  src/client/deep/**", [CLI, DEEP]],
    ["sonar.cpd.exclusions=src/**", []],
    ["# sonar.exclusions=src/**", []],
    ["sonar.sources=src/client", [CLI]],
  ])("reads %s as Sonar does", async (setting, expected) => {
    expect(await hidden({ ...SHOP, "sonar-project.properties": setting })).toEqual(expected);
  });

  it.each([
    ["# pragma: no cover\ndef a():\n    return 1\n", []],
    ["class A:  # pragma: no cover\n    def a(self):\n        return 1\n", [CLI]],
    ["def a():  # pragma: no cover\n    return 1\n\ndef b():\n    return 2\n", []],
  ])("reports Python's pragma only when it leaves nothing of the file (%#)", async (text, expected) => {
    expect(await hidden({ [CLI]: text })).toEqual(expected);
  });
});
