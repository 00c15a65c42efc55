import type { Api, Libraries, Meaning } from "../../../core/model/library.js";
import { check, each, HARMLESS, matcher, type } from "./table.js";

function subject(at: number): Meaning {
  return { does: { is: "subject", at, needsMatcher: true }, gives: "gomega.assertion" };
}

const EXPECTED = { expected: 0 };
const COMPARATORS: Api = {
  ">": matcher("greater", { expected: 1 }),
  ">=": matcher("at-least", { expected: 1 }),
  "<": matcher("less", { expected: 1 }),
  "<=": matcher("at-most", { expected: 1 }),
};
const ENTRIES: Api = {
  ...each("Expect Ω", subject(0)),
  ExpectWithOffset: subject(1),
  // What is polled may be a function that holds its own assertions, so the matcher alone says little.
  ...each("Eventually Consistently EventuallyWithOffset ConsistentlyWithOffset", {
    ...subject(0),
    gives: "gomega.polling",
  }),
};

export const GOMEGA: Libraries = {
  modules: { "github.com/onsi/gomega": "gomega" },
  apis: {
    // No `*`: the package is dot-imported, and must not claim every name.
    gomega: {
      ...ENTRIES,
      ...each("NewWithT NewGomegaWithT NewGomega", { gives: "gomega.instance" }),
      ...each("Gomega WithT GomegaWithT Default", type("gomega.instance")),
      ...each(
        "Equal BeEquivalentTo BeComparableTo MatchJSON MatchXML MatchYAML MatchError ConsistOf HaveExactElements",
        matcher("equals", EXPECTED),
      ),
      BeIdenticalTo: matcher("identical", EXPECTED),
      ...each(
        "ContainSubstring HavePrefix HaveSuffix MatchRegexp",
        matcher("contains", { expected: 0, pattern: "text" }),
      ),
      ...each("ContainElement ContainElements HaveKey HaveKeyWithValue", matcher("contains", EXPECTED)),
      BeNil: matcher("present", { negated: true }),
      ...each("BeTrue BeTrueBecause", matcher("truthy")),
      ...each("BeFalse BeFalseBecause", matcher("truthy", { negated: true })),
      ...each("BeEmpty BeZero", matcher("empty")),
      HaveLen: matcher("length", EXPECTED),
      Succeed: matcher("succeeds"),
      HaveOccurred: matcher("succeeds", { negated: true }),
      BeAssignableToTypeOf: matcher("type", EXPECTED),
      ...each("BeAnExistingFile BeARegularFile BeADirectory", matcher("exists")),
      Not: matcher("matches"),
      Panic: matcher("throws"),
      PanicWith: matcher("throws", EXPECTED),
      HaveHTTPStatus: matcher("status", EXPECTED),
      BeNumerically: { ...matcher("satisfies", { expected: 1 }), cases: { at: 0, of: COMPARATORS } },
      ...each("BeTemporally HaveField HaveHTTPHeaderWithValue", matcher("satisfies", { expected: 1 })),
      ...each(
        `And Or SatisfyAll SatisfyAny Satisfy WithTransform HaveValue HaveEach HaveCap HaveExistingField
         HaveHTTPBody BeElementOf BeKeyOf BeClosed BeSent Receive`,
        matcher("satisfies"),
      ),
      ...each("RegisterFailHandler RegisterTestingT SetDefault* StopTrying TryAgainAfter", HARMLESS),
    },
    "gomega.instance": { ...ENTRIES, "SetDefault*": HARMLESS },
    "gomega.assertion": {
      ...each("To Should", check("matches", EXPECTED)),
      ...each("NotTo ToNot ShouldNot", check("matches", { ...EXPECTED, negated: true })),
      ...each("WithOffset Error", { gives: "gomega.assertion" }),
    },
    "gomega.polling": {
      ...each("Should To", check("satisfies", EXPECTED)),
      ...each("ShouldNot ToNot NotTo", check("satisfies", { ...EXPECTED, negated: true })),
      "*": { gives: "gomega.polling" },
    },
  },
};
