import { describe, expect, it } from "vitest";
import { source } from "../../support/audit.js";
import { open } from "./workspace.js";

const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, ""]));

describe("resolving Python imports", () => {
  const workspace = open({
    ...empty(
      "src/shop/__init__.py",
      "src/shop/cart.py",
      "src/shop/redis.py",
      "src/shop/stripe.py",
      "src/shop/_fast.pyi",
    ),
    ...empty(
      "tests/unit/helpers.py",
      "tests/shared.py",
      "plain/tool.py",
      "redis/setup.py",
      "json.py",
      "extra/path/named.py",
    ),
    ...empty("packages/billing/src/billing/__init__.py", "a/twin.py", "b/twin.py", "c/named.py"),
    "pytest.ini": "[pytest]\npythonpath = extra/path\n",
  });

  it.each([
    ["shop.cart", { module: "src/shop/cart.py" }],
    ["shop._fast", { module: "src/shop/_fast.pyi" }],
    ["helpers", { module: "tests/unit/helpers.py" }],
    ["..shared", { module: "tests/shared.py" }],
    ["plain", { module: "plain" }],
    ["named", { module: "extra/path/named.py" }],
    ["billing", { module: "packages/billing/src/billing/__init__.py" }],
    ["shop.cart.total", undefined],
    [".absent", undefined],
    ["twin", { external: "twin" }],
    ["stripe", { external: "stripe" }],
    ["redis.client", { external: "redis.client" }],
    ["json", { external: "json" }],
  ])("finds what %s names", (specifier, expected) => {
    expect(workspace.resolve(specifier, "tests/unit/test_cart.py")).toEqual(expected);
  });

  it("looks inside a package only when sys.path is edited", () => {
    const files = empty("app/__init__.py", "app/billing.py");
    const edited = { ...files, "tests/conftest.py": "sys.path.insert(0, 'app')" };
    expect(open(files).resolve("billing", "tests/test_a.py")).toEqual({ external: "billing" });
    expect(open(edited).resolve("billing", "tests/test_a.py")).toEqual({ module: "app/billing.py" });
  });

  it("locates the submodules of regular and namespace packages", () => {
    expect(workspace.locate("src/shop/__init__.py", "cart")).toEqual({ module: "src/shop/cart.py" });
    expect(workspace.locate("plain", "tool")).toEqual({ module: "plain/tool.py" });
    expect(workspace.locate("src/shop/cart.py", "redis")).toBeUndefined();
  });

  it("tells test support from production code without parsing", () => {
    const roles = open({
      "shop/kit.py": "import pytest\n",
      "shop/probe.py": "def test_link(): assert 1\n",
      "tests/a.py": "",
    });
    expect(["shop/kit.py", "shop/probe.py", "tests/a.py"].map(roles.role)).toEqual([
      "support",
      "production",
      "support",
    ]);
  });

  it("lists the nearest definition of a method first", () => {
    const method = "class A:\n    def total(self): ...\n";
    expect(open({ "a/x.py": method, "b/x.py": method, "b/y.py": "" }).findMethod("total", "b/y.py")).toEqual([
      "b/x.py",
      "a/x.py",
    ]);
  });
});

describe("providing pytest fixtures", () => {
  const fixture = (name, options = "") => `import pytest\n@pytest.fixture(${options})\ndef ${name}(): ...\n`;
  const workspace = open({
    "conftest.py": `pytest_plugins = ["kit.plugin"]\n${fixture("cart")}${fixture("clean", "autouse=True")}`,
    "kit/plugin.py": fixture("_plugged", 'name="plugged"'),
    "kit/starred.py": fixture("starred"),
    "kit/imported.py": fixture("imported"),
    "tests/conftest.py": `from kit.starred import *\n${fixture("cart")}${fixture("mocker")}`,
    "other/conftest.py": fixture("foreign"),
    "tests/test_a.py": source`
      import pytest
      from kit.imported import imported
      @pytest.mark.usefixtures("plugged")
      class TestCart:
          @pytest.fixture
          def local(self): ...
          def test_total(self): ...
    `,
  });
  const [test] = workspace.declarations("tests/test_a.py");

  it.each([
    ["local", "tests/test_a.py"],
    ["imported", "kit/imported.py"],
    ["starred", "kit/starred.py"],
    ["plugged", "kit/plugin.py"],
    ["cart", "tests/conftest.py"],
    ["mocker", "tests/conftest.py"],
    ["foreign", undefined],
  ])("takes %s from the nearest place that pytest would", (name, module) => {
    expect(workspace.provide(name, test)?.module).toBe(module);
  });

  it("gives an overriding fixture the one it overrides", () => {
    expect(workspace.provide("cart", test, workspace.provide("cart", test).body).module).toBe("conftest.py");
  });

  it("knows the built-in fixtures", () => {
    expect(workspace.provide("monkeypatch", test)).toEqual({ api: "pytest.monkeypatch" });
  });

  it("runs autouse and usefixtures without being asked", () => {
    expect(test.fixtures).toEqual(["clean", "plugged"]);
  });
});
