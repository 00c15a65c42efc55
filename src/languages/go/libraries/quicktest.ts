import type { Api, Libraries } from "../../../core/model/library.js";
import { check, checker, each, HARMLESS, matcher, takingT, type } from "./table.js";
import { TESTING_T } from "./testing.js";

const ASSERTIONS: Api = each("Assert Check", check("matches", { subject: 0, expected: 1 }));
const PAIR = { subject: 0, expected: 1 };

export const QUICKTEST: Libraries = {
  modules: { "github.com/frankban/quicktest": "quicktest", "github.com/go-quicktest/qt": "qt" },
  apis: {
    quicktest: {
      ...takingT(ASSERTIONS),
      New: { gives: "quicktest.C" },
      C: type("quicktest.C"),
      ...each("Equals DeepEquals ContentEquals JSONEquals ErrorIs", checker("equals")),
      ...each("Contains Matches ErrorMatches", checker("contains")),
      IsNil: checker("present", { negated: true }),
      IsNotNil: checker("present"),
      IsTrue: checker("truthy"),
      IsFalse: checker("truthy", { negated: true }),
      HasLen: checker("length"),
      Implements: checker("type"),
      PanicMatches: checker("throws"),
      ...each("Satisfies ErrorAs", checker("satisfies")),
      Not: matcher("matches"),
      ...each("All Any CmpEquals CodecEquals", matcher("satisfies")),
      Commentf: HARMLESS,
    },
    "quicktest.C": {
      ...TESTING_T,
      ...ASSERTIONS,
      Run: { does: { is: "run", context: "quicktest.C" } },
      TB: type("testing.T"),
    },
    // In the generic version a checker holds both values, so it is the check.
    qt: {
      ...each("Assert Check Not Commentf Patch", HARMLESS),
      ...each("Equals DeepEquals CmpEquals ContentEquals JSONEquals CodecEquals ErrorIs", check("equals", PAIR)),
      ...each("Matches ErrorMatches StringContains SliceContains MapContains", check("contains", PAIR)),
      IsNil: check("present", { subject: 0, negated: true }),
      IsNotNil: check("present", { subject: 0 }),
      IsTrue: check("truthy", { subject: 0 }),
      IsFalse: check("truthy", { subject: 0, negated: true }),
      HasLen: check("length", PAIR),
      PanicMatches: check("throws", PAIR),
      ...each("Satisfies ErrorAs Implements SliceAll SliceAny MapAll MapAny", check("satisfies", { subject: 0 })),
    },
  },
};
