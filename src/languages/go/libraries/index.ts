import type { Libraries } from "../../../core/model/library.js";
import { outside } from "../../shared/meanings.js";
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
  outside: outside(
    "net net/http net/smtp net/rpc os/exec google.golang.org/grpc* github.com/aws/* cloud.google.com/* github.com/redis/* k8s.io/client-go/*",
    "Now math/rand* crypto/rand os log log/slog github.com/google/uuid go.uber.org/zap* github.com/sirupsen/logrus",
  ),
  apis: Object.assign({}, ...TABLES.map(({ apis }) => apis)),
};
