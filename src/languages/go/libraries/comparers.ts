import type { Libraries } from "../../../core/model/library.js";
import { each, HARMLESS, operator } from "./table.js";

/** go-cmp and its like: they give a verdict or a difference, and leave the failing to the test. */
export const COMPARERS: Libraries = {
  modules: {
    "github.com/google/go-cmp/cmp": "cmp",
    "github.com/google/go-cmp/cmp/cmpopts": "plain",
    "google.golang.org/protobuf/proto": "cmp",
    "github.com/golang/protobuf/proto": "cmp",
    "github.com/gogo/protobuf/proto": "cmp",
    "github.com/go-test/deep": "cmp.deep",
    "github.com/kylelemons/godebug/*": "cmp",
    "github.com/kr/pretty": "cmp",
  },
  apis: {
    cmp: { Equal: operator("=="), ...each("Diff Compare", operator("compute")), "*": HARMLESS },
    "cmp.deep": { Equal: operator("compute"), "*": HARMLESS },
  },
};
