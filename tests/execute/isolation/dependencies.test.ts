import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { source } from "../../support/audit.js";
import { folder, repository, writeFiles } from "../../support/repository.js";
import { prove } from "../prove/support.js";
import { AVAILABLE, CARGO_TOML, GO_MOD, ON_LINUX } from "./support.js";

describe.runIf(ON_LINUX && AVAILABLE.go)("Go", () => {
  const FEE = "package shop\n\nfunc Fee(days int) int { return 15 + days*4 }\n";

  it("fills an empty module cache, which the tests cannot change", () => {
    const manifest = "module example.com/rate\n";
    const module = repository({ "go.mod": manifest, "rate.go": "package rate\n\nconst Daily = 4\n" });
    const [proxy, cache] = [folder({ "example.com/rate/@v/v1.0.0.mod": manifest }), folder()];
    writeFiles(proxy, { "example.com/rate/@v/v1.0.0.info": '{"Version":"v1.0.0"}' });
    const zip = join(proxy, "example.com/rate/@v/v1.0.0.zip");
    execFileSync("git", ["archive", "--prefix=example.com/rate@v1.0.0/", "-o", zip, "HEAD"], { cwd: module });
    const root = folder({
      "go.mod": `${GO_MOD}\nrequire example.com/rate v1.0.0\n`,
      "fee.go": FEE,
      "fee_test.go": source`
        package shop
        import ("os"; "testing"; "example.com/rate")
        func TestFee(t *testing.T) {
          os.RemoveAll(os.Getenv("GOMODCACHE") + "/example.com")
          if Fee(3) != 15+3*rate.Daily { t.Fatal("wrong") }
        }`,
    });
    const env = { GOPROXY: `file://${proxy}`, GOMODCACHE: cache, GOSUMDB: "off", GOFLAGS: "-mod=mod -modcacherw" };
    expect(prove(root, [], { env }).outcomes).toEqual({ TestFee: "proven" });
    expect(existsSync(join(cache, "example.com/rate@v1.0.0/rate.go"))).toBe(true);
  });

  it("lets a test run `go` itself, and ends what each test leaves running", () => {
    const root = folder({
      "go.mod": GO_MOD,
      "fee.go": FEE,
      "cmd/fee/main.go": 'package main\n\nimport "example.com/shop"\n\nfunc main() { println(shop.Fee(3)) }\n',
      "fee_test.go": source`
        package shop
        import ("os"; "os/exec"; "path/filepath"; "strings"; "testing")
        func TestCommand(t *testing.T) {
          out, _ := exec.Command("go", "run", "./cmd/fee").CombinedOutput()
          if string(out) != "27\\n" { t.Fatal(string(out)) }
        }
        func TestLeavesNothing(t *testing.T) {
          names, _ := filepath.Glob("/proc/*/cmdline")
          for _, name := range names {
            if text, _ := os.ReadFile(name); strings.HasPrefix(string(text), "sleep") { t.Fatal("left running") }
          }
          exec.Command("sleep", "600").Start()
          if Fee(3) != 27 || os.Getenv("odd-name") != "it's" { t.Fatal("wrong") }
        }`.replace("\\\\n", "\\n"),
    });
    const { outcomes } = prove(root, ["--workers", "1"], { env: { "odd-name": "it's" } });
    expect(outcomes).toEqual({ TestCommand: "proven", TestLeavesNothing: "proven" });
  });

  it("does not fill the private build cache for a package that starts processes only to fuzz", () => {
    const root = folder({
      "go.mod": "module example.com/shop\n\ngo 1.21\n",
      "fee.go": "package shop\n\nfunc Fee() int { return 27 }\n",
      "fee_test.go": source`
        package shop
        import ("os"; "testing")
        func FuzzFee(f *testing.F) { f.Fuzz(func(t *testing.T, n int) {}) }
        func TestFee(t *testing.T) {
          if entries, _ := os.ReadDir(os.Getenv("GOCACHE")); len(entries) > 0 { t.Fatal("filled") }
        }`,
    });
    expect(prove(root, ["--quick"]).outcomes.TestFee).toBe("executed");
  });
});

it.runIf(ON_LINUX && AVAILABLE.rust)("Cargo fills an empty cache, which the tests cannot change", () => {
  const crate = repository({
    "Cargo.toml": CARGO_TOML.replace("shop", "rate"),
    "src/lib.rs": "pub const DAILY: i32 = 4;",
  });
  const cache = folder();
  const root = folder({
    "Cargo.toml": `${CARGO_TOML}\n[dependencies]\nrate = { git = "file://${crate}" }\n`,
    "src/lib.rs": source`
      pub fn fee(days: i32) -> i32 { 15 + days * rate::DAILY }
      #[test]
      fn exact() {
          let _ = std::fs::remove_dir_all(${JSON.stringify(join(cache, "git"))});
          assert_eq!(fee(3), 27);
      }`,
  });
  expect(prove(root, [], { env: { CARGO_HOME: cache, REMOTE: crate } }).outcomes).toEqual({ exact: "proven" });
  expect(readdirSync(join(cache, "git/checkouts"))).toEqual([expect.stringMatching(/^crucible-test-/)]);
});
