import type { Libraries } from "../../../core/model/library.js";
import { check, each, HARMLESS } from "./table.js";

export const SNAPSHOTS: Libraries = {
  modules: {
    "github.com/sebdah/goldie*": "goldie",
    "github.com/bradleyjkemp/cupaloy*": "cupaloy",
    "github.com/gkampitakis/go-snaps/snaps": "go-snaps",
    "github.com/gkampitakis/go-snaps/match": "plain",
    "github.com/hexops/autogold*": "autogold",
    "github.com/approvals/go-approval-tests": "approvals",
    "github.com/charmbracelet/x/exp/golden": "golden",
  },
  apis: {
    goldie: {
      New: { gives: "goldie" },
      AssertWithTemplate: check("snapshot", { subject: 3 }),
      ...each("Assert AssertJson AssertXml", check("snapshot", { subject: 2 })),
      "*": HARMLESS,
    },
    cupaloy: {
      ...each("New NewDefaultConfig WithOptions", { gives: "cupaloy" }),
      ...each("SnapshotT SnapshotMulti SnapshotWithName", check("snapshot", { subject: 1 })),
      Snapshot: check("snapshot", { subject: 0 }),
      "*": HARMLESS,
    },
    "go-snaps": {
      WithConfig: { gives: "go-snaps" },
      "Match*": check("snapshot", { subject: 1 }),
      ...each("Skip Skipf SkipNow", { does: { is: "skip", reason: 1 } }),
      "*": HARMLESS,
    },
    autogold: {
      ...each("Expect Want", { gives: "autogold" }),
      ...each("Equal ExpectFile", check("snapshot", { subject: 1 })),
      "*": HARMLESS,
    },
    approvals: { "Verify*": check("snapshot", { subject: -1 }), "*": HARMLESS },
    golden: { "RequireEqual*": check("snapshot", { subject: 1 }) },
  },
};
