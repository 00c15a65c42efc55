import type { Api, Libraries } from "../../../core/model/library.js";
import { check, checker, each, HARMLESS, LOG, type } from "./table.js";

const CONTEXT: Api = {
  ...each("Convey FocusConvey", { does: { is: "run", context: "goconvey.C" } }),
  Reset: { does: { is: "run", later: true } },
  So: check("matches", { subject: 0, expected: 1 }),
  SoMsg: check("matches", { subject: 1, expected: 2 }),
  SkipSo: { does: { is: "inert", reason: "switched-off" } },
  ...each("Print Printf Println", LOG),
};

export const GOCONVEY: Libraries = {
  modules: { "github.com/smartystreets/goconvey/convey": "goconvey" },
  apis: {
    goconvey: {
      ...CONTEXT,
      C: type("goconvey.C"),
      ...each("ShouldEqual ShouldResemble ShouldEqualJSON", checker("equals")),
      ...each(
        "ShouldContain ShouldContainKey ShouldContainSubstring ShouldStartWith ShouldEndWith",
        checker("contains"),
      ),
      ShouldBeNil: checker("present", { negated: true }),
      ShouldNotBeNil: checker("present"),
      ShouldBeTrue: checker("truthy"),
      ShouldBeFalse: checker("truthy", { negated: true }),
      ...each("ShouldBeEmpty ShouldBeBlank ShouldBeZeroValue", checker("empty")),
      ...each("ShouldNotBeEmpty ShouldNotBeBlank ShouldNotBeZeroValue", checker("empty", { negated: true })),
      ShouldHaveLength: checker("length"),
      ...each("ShouldHaveSameTypeAs ShouldImplement", checker("type")),
      ...each("ShouldPanic ShouldPanicWith", checker("throws")),
      ShouldNotPanic: checker("throws", { negated: true }),
      "Should*": checker("satisfies"),
      ...each("FailureContinues FailureHalts SetDefaultFailureMode", HARMLESS),
    },
    "goconvey.C": CONTEXT,
  },
};
