import type { Libraries } from "../../../core/model/library.js";
import { check, each, FATAL, HARMLESS, type } from "./table.js";

const NEW = each("New NewRelaxed", { gives: "is.I" });

export const IS: Libraries = {
  modules: { "github.com/matryer/is": "is" },
  apis: {
    is: { ...NEW, I: type("is.I"), T: type("testing.T") },
    "is.I": {
      ...NEW,
      Equal: check("equals", { subject: 0, expected: 1 }),
      True: check("truthy", { subject: 0 }),
      NoErr: check("succeeds", { subject: 0 }),
      Fail: FATAL,
      Helper: HARMLESS,
    },
  },
};
