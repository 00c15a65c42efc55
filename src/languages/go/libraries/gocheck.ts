import type { Libraries } from "../../../core/model/library.js";
import { check, checker, each, HARMLESS, matcher, type } from "./table.js";
import { TESTING_T } from "./testing.js";

export const GOCHECK: Libraries = {
  modules: each(
    "gopkg.in/check.v1 github.com/go-check/check github.com/pingcap/check launchpad.net/gocheck",
    "gocheck",
  ),
  apis: {
    gocheck: {
      C: type("gocheck.C"),
      TestingT: { does: { is: "delegate" } },
      ...each("Equals DeepEquals", checker("equals")),
      ...each("Matches ErrorMatches", checker("contains")),
      IsNil: checker("present", { negated: true }),
      NotNil: checker("present"),
      HasLen: checker("length"),
      ...each("FitsTypeOf Implements", checker("type")),
      ...each("Panics PanicMatches", checker("throws")),
      Not: matcher("matches"),
      ...each("Suite Commentf", HARMLESS),
    },
    "gocheck.C": { ...TESTING_T, ...each("Assert Check", check("matches", { subject: 0, expected: 1 })) },
  },
};
