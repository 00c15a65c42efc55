import { describe, expect, it } from "vitest";
import { audit, source } from "../../support/audit.js";
import { code, hidden, sources, thresholds, workflow } from "./support.js";

const [CLI, DB, DEEP] = ["src/p/cli.py", "src/p/db/m.py", "src/p/db/deep/z.py"];
const SHOP = sources(CLI, DB, DEEP);
const TOML = `[tool.coverage.run]\nomit = ["cli.py"]\n`;

describe("coverage.py", () => {
  it.each([
    ["src/p/db/*", [DEEP, DB]],
    ["src/p/db/*.py", [DB]],
    ["*/db/*", [DEEP, DB]],
    ["src/**/z.py", [DEEP]],
    ["cli.py", [CLI]],
    ["./src/p/cli.py", [CLI]],
    ["src\\p\\cli.py", [CLI]],
    ["cli.py, m.py", [CLI, DB]],
    ["src/p/d*", []],
    ["*db*", []],
    ["p/cli.py", []],
    ["src/p/db", []],
    ["src/p/db/", []],
    ["src/p/{cli,x}.py", []],
    ["cli.py  # needs a terminal", []],
  ])("matches %s as the tool does", async (pattern, expected) => {
    expect(await hidden({ ...SHOP, ".coveragerc": `[run]\nomit = ${pattern}\n` })).toEqual(expected);
  });

  it.each([
    ["pyproject.toml alone", { "pyproject.toml": TOML }, [CLI]],
    ["an empty .coveragerc before pyproject.toml", { "pyproject.toml": TOML, ".coveragerc": "" }, []],
    ["tox.ini before pyproject.toml", { "pyproject.toml": TOML, "tox.ini": "[coverage:run]\nomit = m.py" }, [DB]],
    ["past a plain [run] in setup.cfg", { "pyproject.toml": TOML, "setup.cfg": "[run]\nomit = m.py" }, [CLI]],
    ["the long section name in .coveragerc", { ".coveragerc": "[coverage:run]\nomit = m.py" }, [DB]],
    [".coveragerc.toml", { ".coveragerc.toml": `[run]\nomit = ["m.py"]` }, [DB]],
    ["run and report together", { ".coveragerc": "[run]\nomit = m.py\n[report]\nomit = cli.py" }, [CLI, DB]],
    ["a narrowed source", { ".coveragerc": "[run]\nsource = p.db" }, [CLI]],
    ["include only without source", { ".coveragerc": "[run]\nsource = p\ninclude = */db/*" }, []],
    ["a narrowed include", { ".coveragerc": "[run]\ninclude = */db/*" }, [CLI]],
    ["--cov in addopts", { "pytest.ini": "[pytest]\naddopts = -q --cov=src/p/db" }, [CLI]],
    ["--cov before source", { ".coveragerc": "[run]\nsource = p.db", ...workflow("pytest --cov=p") }, []],
    ["--omit before the run list", { "pyproject.toml": TOML, ...workflow("coverage run --omit=m.py -m pytest") }, [DB]],
    ["--cov-config", { "ci.ini": "[run]\nomit = m.py", ...workflow("pytest --cov --cov-config=ci.ini") }, [DB]],
    ["jobs that share the code out", workflow("pytest --cov=p.db", "pytest --cov=p.cli"), []],
    ["an exclusion of every function", { ".coveragerc": "[report]\nexclude_also = def " }, [CLI, DEEP, DB]],
  ])("reads %s", async (_, configs, expected) => {
    expect(await hidden({ ...SHOP, ...configs })).toEqual(expected);
  });

  it("finds a file that a multi-line exclusion spans", async () => {
    const config = String.raw`[report]${"\n"}exclude_also = \A(?s:.*# skip file.*)\Z`;
    expect(await hidden({ ...SHOP, [DB]: `# skip file\n${code(DB)}`, ".coveragerc": config })).toEqual([DB]);
  });

  it("blames a source list for a package that it imports, but not for a loose script", async () => {
    const files = { ...sources("billing/refund.py", "tidy.py"), ".coveragerc": "[run]\nsource = shop" };
    expect(await hidden({ ...files, "shop/cart.py": `import billing.refund\n${code(DB)}` })).toEqual([
      "billing/refund.py",
    ]);
  });

  it("gives each threshold with its line", async () => {
    const files = { ".coveragerc": "[report]\n\nfail_under = 87.5", ...workflow("pytest --cov --cov-fail-under 80") };
    expect(await thresholds(files)).toEqual([
      ".github/workflows/ci.yml:6 --cov-fail-under=80",
      ".coveragerc:3 fail_under=87.5",
    ]);
  });

  it("points at the entry, however the file was saved", async () => {
    const config = source`
      [run]
      OMIT:
      ${"\t"}tests/*
      ${"\t"}*/cli.py`;
    const { of } = await audit({ ...SHOP, ".coveragerc": `\uFEFF${config.replaceAll("\n", "\r\n")}` });
    expect(of("coverage-omit")).toMatchObject([{ file: ".coveragerc", line: 4, column: 2 }]);
  });

  it("names a malformed file as unknown, with its line", async () => {
    const { facts } = await audit({ ...SHOP, "pyproject.toml": `[tool.coverage.run]\nomit = ["cli.py" "x"]\n` });
    expect(facts.coverage).toMatchObject({ omits: [], unknown: [{ file: "pyproject.toml", line: 2 }] });
  });
});
