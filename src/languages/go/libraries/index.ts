import type { Libraries } from "../../../core/model/library.js";
import { BUILTINS } from "./builtins.js";
import { COMPARERS } from "./comparers.js";
import { DOUBLES } from "./doubles.js";
import { GINKGO } from "./ginkgo.js";
import { GOCHECK } from "./gocheck.js";
import { GOCONVEY } from "./goconvey.js";
import { GOMEGA } from "./gomega.js";
import { GOTEST_TOOLS } from "./gotest-tools.js";
import { IS } from "./is.js";
import { OTHERS } from "./others.js";
import { QUICKTEST } from "./quicktest.js";
import { SNAPSHOTS } from "./snapshots.js";
import { STANDARD } from "./standard.js";
import { TESTIFY } from "./testify.js";
import { TESTING } from "./testing.js";

const TABLES = [
  BUILTINS,
  COMPARERS,
  DOUBLES,
  GINKGO,
  GOCHECK,
  GOCONVEY,
  GOMEGA,
  GOTEST_TOOLS,
  IS,
  OTHERS,
  QUICKTEST,
  SNAPSHOTS,
  STANDARD,
  TESTIFY,
  TESTING,
];

export const LIBRARIES: Libraries = {
  modules: Object.assign({}, ...TABLES.map(({ modules }) => modules)),
  apis: Object.assign({}, ...TABLES.map(({ apis }) => apis)),
};
