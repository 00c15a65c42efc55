import type { Libraries } from "../../../core/model/library.js";
import { all, check, does, HARMLESS, leadsTo, PROMISE_METHODS } from "./meanings.js";

const REQUEST = { gives: "supertest.request" };

export const HTTP: Libraries = {
  modules: {
    supertest: "supertest",
    nock: "nock",
    axios: "http.client",
    got: "http.client",
    "node-fetch": "http.client",
    undici: "http.client",
    superagent: "http.client",
  },
  apis: {
    supertest: all("() agent", REQUEST),
    "supertest.request": {
      expect: { ...check("status", { expected: 0 }), ...REQUEST },
      ...all(
        "get post put patch delete del head options set send query type accept auth field attach timeout redirects retry buffer parse responseType unset ok trustLocalhost",
        REQUEST,
      ),
      ...PROMISE_METHODS,
      end: does({ is: "run" }),
    },
    nock: { "()": { gives: "nock.scope" }, "*": HARMLESS },
    "nock.scope": { done: check("satisfies"), ...all("isDone pendingMocks", HARMLESS), "*": { gives: "nock.scope" } },
    "http.client": {
      ...all("() get post put patch delete head request fetch", does({ is: "network", address: 0 })),
      "*": leadsTo("plain"),
    },
  },
};
