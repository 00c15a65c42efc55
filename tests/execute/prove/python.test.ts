import { describe, expect, it } from "vitest";
import { source } from "../../support/audit.js";
import { folder } from "../../support/repository.js";
import { HAS_PYTEST, prove } from "./support.js";

describe.runIf(HAS_PYTEST)("Python", () => {
  it("follows inherited tests, exits and warnings, and spares tests of values and scripts", () => {
    const root = folder({
      "app.py": source`
        import contextlib, sys, warnings
        timeout = 30
        def stop():
            sys.exit(3)
        def double(amount):
            return amount * 2
        @contextlib.contextmanager
        def legacy():
            warnings.warn("old", DeprecationWarning)
            yield "here"`,
      "script.py": 'print("ready")\n',
      "test_app.py": source`
        import runpy
        import pytest
        from app import double, legacy, stop, timeout

        class Contract:
            def test_inherited(self):
                assert double(self.amount) == 4

        class TestTwo(Contract):
            amount = 2

        def test_exits():
            with pytest.raises(SystemExit):
                stop()

        def test_warns():
            with pytest.warns(DeprecationWarning), legacy():
                pass

        def test_value():
            assert timeout == 30

        def test_script(capsys):
            runpy.run_module("script")
            assert capsys.readouterr().out.strip() == "ready"`,
    });
    const spared = expect.stringMatching(/^inconclusive: no suitable mutation/);
    expect(prove(root).outcomes).toEqual({
      test_inherited: "proven",
      test_exits: "proven",
      test_warns: "proven",
      test_value: spared,
      test_script: spared,
    });
  });
});
