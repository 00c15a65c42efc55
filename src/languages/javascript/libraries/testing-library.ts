import type { Api, Libraries } from "../../../core/model/library.js";
import { all, check, does, giving, HARMLESS, leadsTo, WAIT_FOR } from "./meanings.js";

const THROWING_QUERY = check("satisfies", { expected: 0 });
const WAITING_QUERY = check("satisfies", { expected: 0, pending: {} });

const QUERIES: Api = {
  ...all("getBy* getAllBy* UNSAFE_getBy* UNSAFE_getAllBy*", THROWING_QUERY),
  ...all("findBy* findAllBy*", WAITING_QUERY),
  ...all("queryBy* UNSAFE_queryBy*", giving("nullable")),
  "queryAllBy*": giving("list"),
};

const CRITERIA = ["Text", "Role", "LabelText", "PlaceholderText", "AltText", "DisplayValue", "TestId"];

export const QUERY_MEMBERS: Api = Object.fromEntries(
  CRITERIA.flatMap((by) => [
    [`queryBy${by}`, giving("nullable")],
    [`queryAllBy${by}`, giving("list")],
  ]),
);

/** For the result of a `render` that we cannot follow. `findById` and the like are left to production code. */
export const QUERY_METHODS: Api = Object.fromEntries(
  CRITERIA.flatMap((by) => ["get", "getAll", "find", "findAll"].map((verb) => [`${verb}By${by}`, THROWING_QUERY])),
);

export const TESTING_LIBRARY: Libraries = {
  modules: {
    "@testing-library/*": "testing-library",
    "@solidjs/testing-library": "testing-library",
    "@marko/testing-library": "testing-library",
    "@vue/test-utils": "plain",
    enzyme: "plain",
    "react-test-renderer": "plain",
  },
  apis: {
    "testing-library": {
      ...QUERIES,
      screen: leadsTo("testing-library.queries"),
      ...all("render within", { gives: "testing-library.queries" }),
      waitFor: WAIT_FOR,
      waitForElementToBeRemoved: THROWING_QUERY,
      act: does({ is: "run" }),
      "()": HARMLESS,
      "*": leadsTo("plain"),
    },
    "testing-library.queries": {
      ...QUERIES,
      debug: does({ is: "log" }),
      ...all("toJSON asFragment", { gives: "plain" }),
      "*": leadsTo("plain"),
    },
  },
};
