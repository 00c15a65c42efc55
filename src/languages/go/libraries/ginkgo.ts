import type { Api, Libraries, Mark, Meaning } from "../../../core/model/library.js";
import { each, FATAL, HARMLESS, LOG, type } from "./table.js";

/** Each name with its focused (`F`) and pending (`P`, `X`) spellings. */
function declarers(names: string, what: "test" | "suite"): Api {
  const prefixes: [string, Mark?][] = [[""], ["F", "only"], ["P", "skip"], ["X", "skip"]];
  return Object.fromEntries(
    names
      .split(" ")
      .flatMap((name) =>
        prefixes.map(([prefix, mark]) => [
          `${prefix}${name}`,
          { does: { is: "declare", what, mark, runner: "ginkgo" } },
        ]),
      ),
  );
}

function decorator(mark: Mark): Meaning {
  return { read: true, does: { is: "mark", mark }, gives: "ginkgo.decorator" };
}

export const GINKGO: Libraries = {
  modules: each(
    `github.com/onsi/ginkgo github.com/onsi/ginkgo/extensions/table github.com/onsi/ginkgo/v2
     github.com/onsi/ginkgo/v2/dsl/*`,
    "ginkgo",
  ),
  apis: {
    // No `*`: the package is dot-imported, and must not claim every name.
    ginkgo: {
      ...declarers("It Specify DescribeTable", "test"),
      ...declarers("Describe Context When DescribeTableSubtree", "suite"),
      ...each("BeforeEach JustBeforeEach BeforeAll BeforeSuite", { does: { is: "declare", what: "before" } }),
      ...each("AfterEach JustAfterEach AfterAll", { does: { is: "declare", what: "after" } }),
      ...each("RunSpecs RunSpecsWithDefaultAndCustomReporters RunSpecsWithCustomReporters", {
        does: { is: "delegate" },
      }),
      ...each("Fail AbortSuite", FATAL),
      Skip: { does: { is: "skip", reason: 0 } },
      Focus: decorator("only"),
      Pending: decorator("skip"),
      Ordered: decorator("serial"),
      By: { does: { is: "run" } },
      DeferCleanup: { does: { is: "run", later: true } },
      ...each("GinkgoT GinkgoTB", { gives: "testing.T" }),
      ...each("GinkgoTInterface FullGinkgoTInterface", type("testing.T")),
      GinkgoWriter: type("ginkgo.writer"),
      ...each(
        `Entry FEntry PEntry XEntry EntryDescription Label Serial ContinueOnFailure OncePerOrdered Offset
         FlakeAttempts MustPassRepeatedly NodeTimeout SpecTimeout GracePeriod SpecContext GinkgoRecover GinkgoHelper
         GinkgoLogr GinkgoRandomSeed GinkgoParallelProcess GinkgoConfiguration CurrentSpecReport AddReportEntry
         AfterSuite SynchronizedBeforeSuite SynchronizedAfterSuite ReportAfterEach ReportAfterSuite`,
        HARMLESS,
      ),
    },
    "ginkgo.decorator": {},
    "ginkgo.writer": { "*": LOG },
  },
};
