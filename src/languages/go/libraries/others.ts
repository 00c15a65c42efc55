import type { Libraries } from "../../../core/model/library.js";
import { check, each, HARMLESS, takingT } from "./table.js";
import { TESTING_T } from "./testing.js";

/** Widely used modules none of whose functions fails a test. */
const PLAIN = `
  golang.org/x/crypto/* golang.org/x/exp/rand golang.org/x/net/context golang.org/x/net/html golang.org/x/net/http2*
  golang.org/x/oauth2* golang.org/x/sync/* golang.org/x/sys/* golang.org/x/text/* golang.org/x/time/*
  google.golang.org/grpc* google.golang.org/protobuf/* google.golang.org/genproto/* gopkg.in/yaml.* go.yaml.in/*
  sigs.k8s.io/yaml k8s.io/api/* k8s.io/apimachinery/pkg/apis/* k8s.io/apimachinery/pkg/types k8s.io/client-go/*
  k8s.io/apimachinery/pkg/runtime* k8s.io/apimachinery/pkg/util/* k8s.io/utils/* go.uber.org/atomic go.uber.org/zap*
  go.uber.org/multierr go.opentelemetry.io/otel go.opentelemetry.io/otel/attribute go.opentelemetry.io/otel/trace*
  go.opentelemetry.io/collector/pdata/* gorm.io/* go.mongodb.org/mongo-driver/bson* github.com/google/uuid
  github.com/gofrs/uuid* github.com/oklog/ulid* github.com/sirupsen/logrus* github.com/rs/zerolog*
  github.com/go-kit/log* github.com/go-logr/* github.com/spf13/* github.com/urfave/cli* github.com/gin-gonic/gin*
  github.com/labstack/echo* github.com/gofiber/fiber* github.com/go-chi/* github.com/gorilla/* github.com/golang-jwt/*
  github.com/shopspring/decimal github.com/samber/lo github.com/davecgh/go-spew/* github.com/BurntSushi/toml
  github.com/pelletier/go-toml* github.com/goccy/* github.com/json-iterator/go github.com/tidwall/gjson
  github.com/jmoiron/sqlx github.com/lib/pq github.com/jackc/pgx* github.com/redis/go-redis* github.com/go-ldap/*
  github.com/prometheus/common/* github.com/prometheus/client_model/* github.com/prometheus/client_golang/*
  github.com/grafana/regexp github.com/golang/snappy github.com/klauspost/* github.com/aws/* github.com/brianvoe/*
  github.com/hashicorp/go-multierror github.com/charmbracelet/bubble* github.com/charmbracelet/lipgloss*`;

const PAIR = { expected: 0, subject: 1 };

export const OTHERS: Libraries = {
  modules: {
    ...each(PLAIN, "plain"),
    "go.uber.org/goleak": "goleak",
    "github.com/fortytw2/leaktest": "leaktest",
    "pgregory.net/rapid": "rapid",
    "github.com/go-playground/assert/v2": "playground",
    "github.com/alecthomas/assert/v2": "alecthomas",
  },
  apis: {
    goleak: { VerifyNone: check("satisfies"), "*": HARMLESS },
    leaktest: { "Check*": check("satisfies") },
    rapid: { Check: { does: { is: "run", context: "rapid.T" } }, T: { read: true, gives: "rapid.T" }, "*": HARMLESS },
    "rapid.T": { ...TESTING_T, ...each("Skip Skipf SkipNow", HARMLESS) },
    playground: takingT({
      Equal: check("equals", { subject: 0, expected: 1 }),
      NotEqual: check("equals", { subject: 0, expected: 1, negated: true }),
      MatchRegex: check("contains", { subject: 0, expected: 1 }),
      PanicMatches: check("throws", { subject: 0, expected: 1 }),
    }),
    alecthomas: takingT({
      Equal: check("equals", PAIR),
      NotEqual: check("equals", { ...PAIR, negated: true }),
      ...each("EqualError IsError", check("equals", { subject: 0, expected: 1 })),
      ...each("Contains HasPrefix HasSuffix", check("contains", { subject: 0, expected: 1 })),
      NotContains: check("contains", { subject: 0, expected: 1, negated: true }),
      NoError: check("succeeds", { subject: 0 }),
      Error: check("succeeds", { subject: 0, negated: true }),
      True: check("truthy", { subject: 0 }),
      False: check("truthy", { subject: 0, negated: true }),
      Zero: check("empty", { subject: 0 }),
      NotZero: check("empty", { subject: 0, negated: true }),
      Panics: check("throws", { subject: 0 }),
      NotPanics: check("throws", { subject: 0, negated: true }),
    }),
  },
};
