import { source } from "../../support/audit.js";

const one = (name) => `def ${name}():\n    assert 1 + 1 == 2\n`;
const inClass = (header, name, extra = "") =>
  `class ${header}:\n${extra}    def ${name}(self):\n        assert 1 + 1 == 2\n`;
const CONSTRUCTOR = "    def __init__(self, *args):\n        super().__init__(*args)\n";

/** Small projects in which each test's name says whether pytest runs it: `…_runs`, `…_lost`, or `…_other` for neither. */
export const PROJECTS = {
  "default names": {
    "pytest.ini": "",
    "test_names.py": [
      "import unittest, pytest",
      one("testbare_runs"),
      one("Test_capital_lost"),
      inClass("CartTests", "test_class_name_lost"),
      inClass("TestBuilt", "test_constructor_lost", CONSTRUCTOR),
      inClass("AnyName(unittest.TestCase)", "test_case_runs", CONSTRUCTOR),
      inClass("TestOff", "test_opted_out_other", "    __test__ = False\n"),
      inClass("OptedIn", "test_opted_in_runs", "    __test__ = True\n"),
      "class FakeLink:\n    def test_connection_other(self):\n        return True\n",
      `@pytest.fixture\n${one("test_fixture_other")}`,
      "class TestOuter:\n    class TestInner:\n        def test_nested_runs(self): assert 1\n    class Inner:\n        def test_nested_lost(self): assert 1\n",
    ].join("\n"),
    "a_test.py": one("test_suffix_runs"),
    "tests/tests.py": one("test_file_name_lost"),
    "tests/build/test_built.py": one("test_skipped_folder_lost"),
    "tests/script.py": `${one("test_by_hand_other")}\nif __name__ == "__main__":\n    test_by_hand_other()\n`,
    "probe.py": one("test_production_other"),
  },
  "shadowed classes": {
    "test_twice.py": [
      inClass("TestCart", "test_first_class_lost"),
      inClass("TestCart", "test_second_class_runs"),
      inClass("TestGrown", "test_extended_runs"),
      inClass("TestGrown(TestGrown)", "test_extension_runs"),
    ].join("\n"),
  },
  inheritance: {
    "tests/__init__.py": "",
    "tests/contract.py": inClass("Pricing", "test_inherited_runs") + inClass("UnusedMixin", "test_kit_other"),
    "tests/middle.py": `from .contract import Pricing\n${inClass("Middle(Pricing)", "test_middle_runs")}`,
    "tests/shared.py": one("test_starred_runs") + inClass("TestShared", "test_starred_class_runs"),
    "tests/base.py": "from unittest import TestCase as Case\nclass Base(Case): pass\n",
    "tests/test_heirs.py": source`
      from tests import base
      from tests.middle import Middle
      from tests.shared import *
      class TestOne(Middle): pass
      class TestTwo(Middle): pass
      class Rides(base.Base):
          def test_distant_case_runs(self): assert 1
    `,
  },
  "configured patterns": {
    "setup.cfg":
      "[tool:pytest]\npython_files =\n  check_*.py\n  specs/*.py\npython_classes = *Suite\npython_functions = should test_\n",
    "tests/check_a.py":
      one("should_prefix_runs") +
      one("testbare_lost") +
      inClass("CartSuite", "test_glob_runs") +
      inClass("TestCart", "test_default_lost"),
    "tests/specs/b.py": one("test_folder_pattern_runs"),
    "tests/test_c.py": one("test_default_file_lost"),
  },
  precedence: {
    "pytest.ini": "",
    "pyproject.toml": '[tool.pytest.ini_options]\npython_files = ["*_tests.py"]\n',
    "tests/a_tests.py": one("test_outranked_lost"),
    "tests/test_b.py": one("test_default_runs"),
  },
  exclusions: {
    "pyproject.toml": "[project]\nname = 'a'\n",
    "tox.ini":
      "[pytest]\ntestpaths = tests pkg*/checks\nnorecursedirs = old*\naddopts = --ignore tests/slow --ignore-glob=*_wip.py\n",
    "tests/conftest.py":
      'collect_ignore = ["test_a.py"]\ncollect_ignore_glob = ["legacy/*"]\nif False:\n    collect_ignore.append("test_b.py")\n',
    "tests/test_a.py": one("test_collect_ignore_lost"),
    "tests/test_b.py": one("test_conditional_ignore_runs"),
    "tests/test_c_wip.py": one("test_ignore_glob_lost"),
    "tests/legacy/deep/test_d.py": one("test_collect_ignore_glob_lost"),
    "tests/slow/test_e.py": one("test_ignore_lost"),
    "tests/older/test_f.py": one("test_norecursedirs_lost"),
    "tests/build/test_g.py": one("test_replaced_default_runs"),
    "pkg1/checks/test_h.py": one("test_testpaths_glob_runs"),
    "pkg1/test_i.py": one("test_outside_testpaths_lost"),
    "examples/test_j.py": one("test_example_other"),
  },
  "absent testpaths": { "pytest.ini": "[pytest]\ntestpaths = gone\n", "tests/test_a.py": one("test_fallback_runs") },
};
