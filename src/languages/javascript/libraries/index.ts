import type { Libraries } from "../../../core/model/library.js";
import { outside } from "../../shared/meanings.js";
import { ANGULAR, ANGULAR_METHODS } from "./angular.js";
import { BROWSER_GLOBALS, BROWSERS } from "./browsers.js";
import { BUILTIN_GLOBALS, BUILTIN_MEMBERS, BUILTIN_METHODS, BUILTINS } from "./builtins.js";
import { CHAI, SHOULD } from "./chai.js";
import { DOUBLE, SINON_APIS } from "./doubles.js";
import { HTTP } from "./http.js";
import { JASMINE_GLOBALS, JEST, RUNNER_GLOBALS } from "./jest.js";
import { all, check, giving, leadsTo } from "./meanings.js";
import { NODE_TEST } from "./node-test.js";
import { TAP } from "./tap.js";
import { QUERY_MEMBERS, QUERY_METHODS, TESTING_LIBRARY } from "./testing-library.js";
import { VITEST, VITEST_GLOBALS } from "./vitest.js";

/** Libraries that tests often use, none of whose functions checks anything. */
const PLAIN = `react react/* react-dom react-dom/* react-native react-router* react-redux redux @reduxjs/* preact* vue
  vue-router pinia svelte* solid-js* next/* expo* @angular/* @nestjs/* @tanstack/* zustand* rxjs* lodash* underscore
  ramda immutable bluebird moment* dayjs* date-fns* luxon uuid nanoid semver yaml js-yaml dotenv* express koa cors
  body-parser fastify fastify-plugin hono* ws jsonwebtoken bcrypt* mongoose mongodb* pg mysql* sqlite3 better-sqlite3
  ioredis redis @prisma/* @supabase/* graphql ethers hardhat @nomicfoundation/* viem* msw* jsdom happy-dom cheerio
  @faker-js/* faker chance glob fast-glob globby rimraf mkdirp tmp tmp-promise tempy memfs mock-fs pathe chalk picocolors
  strip-ansi dedent debug pino winston split2 form-data node-mocks-http jest-fetch-mock fetch-mock mockdate
  @sinonjs/fake-timers reflect-metadata typescript esbuild @babel/* @sentry/* @opentelemetry/* @aws-sdk/* firebase* stripe
  socket.io* after async ajv* joi yup zod playwright puppeteer* immer cookie-parser multer http-errors`;

const TABLES = [BUILTINS, JEST, VITEST, CHAI, NODE_TEST, TAP, TESTING_LIBRARY, BROWSERS, HTTP, ANGULAR];

export const LIBRARIES: Libraries = {
  modules: Object.assign(all(PLAIN, "plain"), { sinon: "sinon" }, ...TABLES.map(({ modules }) => modules)),
  outside: outside(
    `axios got ky node-fetch undici superagent http https http2 net tls dns* dgram ws socket.io* child_process execa
     XMLHttpRequest EventSource nodemailer stripe twilio openai @anthropic-ai/* @aws-sdk/* aws-sdk @azure/* @google-cloud/*
     @octokit/* @sendgrid/* @slack/* @supabase/* @sentry/* @opentelemetry/* firebase* posthog* ioredis redis amqplib kafkajs`,
    `Date performance random randomUUID randomBytes uuid nanoid os fs fs/promises fs-extra cwd localStorage sessionStorage
     console pino winston debug`,
  ),
  apis: Object.assign({}, ...TABLES.map(({ apis }) => apis), SINON_APIS, {
    globals: {
      ...BUILTIN_GLOBALS,
      ...RUNNER_GLOBALS,
      ...JASMINE_GLOBALS,
      ...VITEST_GLOBALS,
      ...BROWSER_GLOBALS,
      $ruleTest: leadsTo("jest.test"),
      $checkRule: check("satisfies"),
      chai: leadsTo("chai"),
      should: leadsTo("chai.should"),
      sinon: leadsTo("sinon"),
      Deno: leadsTo("deno"),
      QUnit: leadsTo("qunit"),
    },
    methods: {
      ...BUILTIN_METHODS,
      ...QUERY_METHODS,
      ...ANGULAR_METHODS,
      should: SHOULD,
    },
    members: {
      ...BUILTIN_MEMBERS,
      ...QUERY_MEMBERS,
      ...all("preventDefault stopPropagation stopImmediatePropagation", giving("signal")),
      ...all(
        "container baseElement firstChild firstElementChild componentInstance nativeElement toJSON",
        giving("mounted"),
      ),
    },
    double: DOUBLE,
  }),
};
