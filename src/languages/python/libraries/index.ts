import type { Libraries } from "../../../core/model/library.js";
import { outside, PLATFORM_APIS } from "../../shared/meanings.js";
import { BUILTIN_APIS } from "./builtins.js";
import { DJANGO_APIS } from "./django.js";
import { each, words } from "./meanings.js";
import { MOCK_APIS } from "./mock.js";
import { NUMERIC_APIS } from "./numeric.js";
import { PLUGIN_APIS } from "./plugins.js";
import { PYTEST_APIS } from "./pytest.js";
import { STANDARD_APIS, STANDARD_MODULES } from "./standard.js";
import { TOOLKIT_APIS } from "./toolkits.js";
import { UNITTEST_APIS } from "./unittest.js";

export { FIXTURE_APIS } from "./pytest.js";

/** Well-known packages none of whose functions checks a result. */
const PLAIN_PACKAGES = words(`aiohttp amqp annotated_types arrow attr attrs billiard boto3 botocore bs4 bson celery
  click cloudpickle cryptography cv2 dateutil dotenv factory faker fakeredis flask flask_login flask_sqlalchemy git google
  grpc jax jinja2 jwt kombu loguru lxml mako markupsafe matplotlib model_bakery mongomock moto msgpack networkx openai
  openpyxl orjson packaging pendulum PIL plotly psutil psycopg psycopg2 pyarrow pydantic pydantic_core pymongo
  pytest_asyncio pytest_mock pytz redis rich ruamel scipy setuptools six sqlalchemy sqlmodel streamlit structlog sympy
  toml tomli tqdm typer urllib3 uvicorn vine werkzeug yaml`);

/** Packages, with all their submodules, whose API has another name or is shared. */
const PACKAGES: Record<string, string> = {
  ...Object.fromEntries([...STANDARD_MODULES, ...PLAIN_PACKAGES].map((name) => [name, "plain"])),
  ...each("responses respx requests_mock", "http.stub"),
  ...each("django rest_framework fastapi starlette", "django"),
  ...Object.fromEntries(Object.keys(NUMERIC_APIS).map((name) => [name, name])),
  ...Object.fromEntries(
    words(
      "anyio approvaltests assertpy dirty_equals freezegun hamcrest hypothesis inline_snapshot jsonschema parameterized playwright pytest unittest zope.interface.verify",
    ).map((name) => [name, name]),
  ),
  ...each("mock unittest.mock", "unittest.mock"),
  ...each("django.test django.contrib.staticfiles.testing django_webtest rest_framework.test", "django.test"),
  ...each(
    `sqlalchemy.testing nose.tools sympy.testing matplotlib.testing scipy._lib._testutils jax.test_util
      sklearn.utils._testing sklearn.utils.estimator_checks testtools absl.testing twisted.trial tornado.testing
      aiohttp.test_utils asynctest flask_testing pyfakefs`,
    "toolkit",
  ),
  "_pytest.monkeypatch": "pytest",
  "_pytest.outcomes": "pytest",
  "pandas._testing": "pandas.testing",
  "pytest_django.asserts": "django.TestCase",
  pytest_check: "pytest.check",
  trio: "anyio",
  time_machine: "freezegun",
};

/** Modules whose submodules mean something else. */
const SINGLE_MODULES: Record<string, string> = {
  ...Object.fromEntries(Object.keys(STANDARD_APIS).map((name) => [name, name])),
  ...each("rest_framework.status starlette.status fastapi.status", "django.status"),
  ...each("sqlalchemy sympy matplotlib", "toolkit.package"),
  ...each(
    "base64 collections copy datetime decimal fractions hashlib itertools json math statistics string uuid",
    "platform",
  ),
  tempfile: "scratch",
  typing_extensions: "typing",
  requests: "http.client",
  httpx: "http.client",
  "requests.*": "plain",
  "httpx.*": "plain",
};

/** The longest prefix comes first, so that `numpy.testing.*` wins over `numpy.*`. */
const SUBMODULES = Object.entries(PACKAGES)
  .sort(([a], [b]) => b.length - a.length)
  .map(([name, api]) => [`${name}.*`, api]);

export const LIBRARIES: Libraries = {
  modules: { ...PACKAGES, ...Object.fromEntries(SUBMODULES), ...SINGLE_MODULES },
  outside: outside(
    `requests* httpx* aiohttp* urllib urllib.request urllib3* http.client socket smtplib ftplib imaplib subprocess websocket*
     grpc* boto3* botocore* google.cloud* azure* openai* anthropic* stripe* twilio* sendgrid* slack_sdk* sentry_sdk* redis*
     firebase_admin* supabase* paramiko* docker* kafka* pika* django.core.mail`,
    "now utcnow today time monotonic perf_counter random secrets uuid4 getcwd home expanduser open shutil platform logging loguru structlog",
  ),
  apis: {
    ...PLATFORM_APIS,
    ...BUILTIN_APIS,
    ...STANDARD_APIS,
    ...UNITTEST_APIS,
    ...MOCK_APIS,
    ...PYTEST_APIS,
    ...DJANGO_APIS,
    ...NUMERIC_APIS,
    ...PLUGIN_APIS,
    ...TOOLKIT_APIS,
  },
};

const STANDARD = new Set([...STANDARD_MODULES, "typing_extensions"]);

export function isStandardLibrary(specifier: string): boolean {
  return STANDARD.has(specifier.split(".")[0] as string);
}

/** Even in their own repositories these are read from the tables, and no file of the same name stands in for them. */
export function isNeverOwn(specifier: string): boolean {
  return (
    isStandardLibrary(specifier) || /^(pytest|unittest|django\.test|(numpy|pandas)\._?testing)(\.|$)/.test(specifier)
  );
}

/** A file by which the repository of each of those test libraries is known. */
export const TEST_LIBRARY_SOURCES = words(`src/pytest/__init__.py Lib/unittest/case.py django/test/testcases.py
  numpy/testing/__init__.py pandas/_testing/__init__.py`);

export function isKnownLibrary(name: string): boolean {
  return Object.hasOwn(LIBRARIES.modules, name);
}
