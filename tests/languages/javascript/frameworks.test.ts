import { describe, expect, it } from "vitest";
import { audit, source } from "../../support/audit.js";

const PRODUCT = source`
  export const fare = (km: number): number => 250 + km * 40;
  export const quote = (km: number): { cents: number } => ({ cents: fare(km) });
  export const isLong = (km: number): boolean => km > 25;
  export const load = async (km: number): Promise<{ cents: number }> => quote(km);
  export const charge = (gateway, km: number): void => gateway.debit(fare(km));
  export const later = (callback): void => void setTimeout(() => callback(null, quote(5)));
  export const serve = (request, response): void => response.end(String(fare(5)));
  export const Receipt = () => <p>{fare(5)}</p>;
`;
const IMPORT = "import { fare, quote, isLong, load, charge, later, serve, Receipt } from '../src/fare';";

const [REAL, NONE, HOLLOW, INERT] = ["real", "no-assertion", "hollow-assertion", "inert-assertion"];
const [RAN, CALLED, MOCKED, SKIPPED] = ["unverified-output", "mock-only-assertion", "self-mock", "skipped-test"];

/** For each framework: its imports, how a test with `BODY` is declared, and bodies with their verdicts. */
const FRAMEWORKS = {
  vitest: [
    "import { test, expect, vi, assert, expectTypeOf } from 'vitest';",
    "test('prices a ride', async (context) => { BODY });",
    [
      ["expect(fare(5)).toBe(450)", REAL],
      ["expect(quote(5)).toBeDefined()", HOLLOW],
      ["expect(quote(5)).not.toBeNull()", HOLLOW],
      ["expect(quote(5)).toEqual(expect.any(Object))", HOLLOW],
      ["expect(Array.isArray(quote(5))).toBe(true)", HOLLOW],
      ["expect(isLong(30)).toBeTruthy()", REAL],
      ["expect(fare(5)).toBeAFairPrice()", REAL],
      ["expect(fare(5))", INERT],
      ["expect(() => fare(5)).not.toThrow()", RAN],
      ["expect(load(5)).resolves.toEqual({ cents: 450 })", REAL],
      ["await expect(load(-1)).rejects.toThrow()", REAL],
      ["await vi.waitFor(() => expect(fare(5)).toBe(450))", REAL],
      ["await vi.waitFor(() => expect(quote(5)).toBeDefined())", HOLLOW],
      ["const debit = vi.fn(); charge(vi.mocked({ debit }), 5); expect(debit.mock.calls[0][0]).toBe(450)", REAL],
      ["context.expect(fare(5)).toBe(450)", REAL],
      ["context.skip(); expect(fare(5)).toBe(450)", SKIPPED],
      ["assert.isDefined(quote(5))", HOLLOW],
      ["expectTypeOf(fare).returns.toBeNumber()", REAL],
      ["const rides = [9, 1]; rides.sort(fare); expect(rides).toEqual([1, 9])", REAL],
      ["expect(String(<p>450</p>)).toBe('<p>450</p>')", REAL],
      ["console.log(fare(5))", NONE],
      ["console.assert(fare(5) === 450)", INERT],
      ["[1, 2].forEach((km) => expect(fare(km)).toBeGreaterThan(280))", REAL],
      ["const { fare: loaded } = await import('../src/fare'); expect(loaded(5)).toBe(450)", REAL],
    ],
  ],
  jest: [
    "",
    "it('prices a ride', (done) => { BODY });",
    [
      ["later((error, value) => { expect(value.cents).toBe(450); done(); })", REAL],
      ["expect(load(5)).resolves.toEqual({ cents: 450 })", INERT],
      ["const priced = jest.fn().mockReturnValue(450); expect(priced(5)).toBe(450)", MOCKED],
      [
        "const gateway = require('../src/gateway'); jest.spyOn(gateway, 'debit'); charge(gateway, 5); expect(gateway.debit).toHaveBeenCalled()",
        CALLED,
      ],
      ["expect(quote(5)).toMatchSnapshot()", REAL],
    ],
  ],
  chai: [
    "import { expect, assert } from 'chai';",
    "it('prices a ride', async function () { BODY });",
    [
      ["expect(quote(5)).to.deep.equal({ cents: 450 })", REAL],
      ["expect(quote(5)).to.exist", HOLLOW],
      ["expect(quote(5)).to.be.an('object')", HOLLOW],
      ["expect(quote(5)).to.be.an('object').that.includes({ cents: 450 })", REAL],
      ["expect(quote(5)).to.be.an.instanceof(Object)", HOLLOW],
      ["expect(fare(5), 450)", INERT],
      ["expect(fare(5)).to.equal", INERT],
      ["expect(load(5)).to.eventually.eql({ cents: 450 })", INERT],
      ["await expect(load(-1)).to.be.rejectedWith(RangeError)", REAL],
      ["fare(5).should.equal(450)", REAL],
      ["quote(5).should.be.ok", HOLLOW],
      ["assert.strictEqual(fare(5), 450)", REAL],
      ["this.skip(); assert.strictEqual(fare(5), 450)", SKIPPED],
      ["this.timeout(100); fare(5)", NONE],
    ],
  ],
  sinon: [
    "import sinon from 'sinon';",
    "it('prices a ride', () => { const debit = sinon.stub(); BODY });",
    [
      ["charge({ debit }, 5); sinon.assert.calledOnceWithExactly(debit, 450)", REAL],
      ["charge({ debit }, 5); debit.should.have.been.calledWith(450)", REAL],
      ["charge({ debit }, 5); debit.calledWith(450)", INERT],
      ["debit.returns(450); expect(debit()).to.equal(450)", MOCKED],
      [
        "const gateway = { debit() {} }; const mock = sinon.mock(gateway); mock.expects('debit').once().withArgs(450); charge(gateway, 5); mock.verify()",
        REAL,
      ],
    ],
  ],
  "node:test": [
    "import test from 'node:test'; import assert from 'node:assert/strict';",
    "test('prices a ride', async (t, done) => { BODY });",
    [
      ["assert.equal(fare(5), 450)", REAL],
      ["assert(quote(5))", HOLLOW],
      ["t.assert.ok(isLong(30))", REAL],
      ["await t.test('five', (t) => t.assert.strictEqual(fare(5), 450))", REAL],
      ["await t.test('five', () => { fare(5); })", NONE],
      ["t.plan(1); later((error, value) => { if (value) t.assert.equal(value.cents, 450); done(); })", REAL],
      ["await assert.rejects(load(-1), RangeError)", REAL],
      ["assert.doesNotThrow(() => fare(5))", RAN],
    ],
  ],
  ava: [
    "import test from 'ava';",
    "test.serial('prices a ride', (t) => { BODY });",
    [
      ["t.is(fare(5), 450)", REAL],
      ["t.truthy(quote(5))", HOLLOW],
      ["fare(5); t.pass()", NONE],
      ["t.plan(1); later(() => t.pass())", RAN],
    ],
  ],
  tape: [
    "import test from 'tape';",
    "test('prices a ride', (t) => { BODY; t.end(); });",
    [
      ["t.equal(fare(5), 450)", REAL],
      ["fare(5); t.pass('priced')", "tautology"],
      ["t.plan(1); later(() => t.pass('called back'))", RAN],
      ["t.ok(quote(5))", HOLLOW],
    ],
  ],
  tap: [
    "import t from 'tap';",
    "t.test('prices a ride', async (t) => { BODY });",
    [
      ["t.same(quote(5), { cents: 450 })", REAL],
      ["t.ok(quote(5))", HOLLOW],
    ],
  ],
  uvu: [
    "import { test } from 'uvu'; import * as assert from 'uvu/assert';",
    "test('prices a ride', () => { BODY });",
    [
      ["assert.is.not(fare(5), 0)", REAL],
      ["assert.ok(quote(5))", HOLLOW],
    ],
  ],
  qunit: [
    "",
    "QUnit.test('prices a ride', (assert) => { BODY });",
    [
      ["assert.strictEqual(fare(5), 450)", REAL],
      ["assert.ok(quote(5))", HOLLOW],
    ],
  ],
  bun: [
    "import { test, expect, mock } from 'bun:test';",
    "test('prices a ride', () => { BODY });",
    [
      ["expect(fare(5)).toBe(450)", REAL],
      ["expect(mock(() => 450)()).toBe(450)", MOCKED],
    ],
  ],
  deno: [
    "import { assertEquals, assertExists } from 'jsr:@std/assert@1';",
    "Deno.test({ name: 'prices a ride', async fn(t) { BODY } });",
    [
      ["await t.step('five', () => assertEquals(fare(5), 450))", REAL],
      ["assertExists(quote(5))", HOLLOW],
    ],
  ],
  jasmine: [
    "",
    "it('prices a ride', async () => { BODY });",
    [
      ["expect(isLong(30)).withContext('thirty').toBeTrue()", REAL],
      ["await expectAsync(load(5)).toBeResolvedTo({ cents: 450 })", REAL],
      ["expect(jasmine.createSpy().and.returnValue(450)()).toBe(450)", MOCKED],
    ],
  ],
  "Testing Library": [
    "import { render, screen, fireEvent, waitFor } from '@testing-library/react';",
    "it('prices a ride', async () => { const view = render(<Receipt />); BODY });",
    [
      ["screen.debug()", NONE],
      ["expect(view.container).toBeTruthy()", HOLLOW],
      ["screen.getByText('450')", REAL],
      ["expect(view.queryByText('450')).toBeTruthy()", REAL],
      ["expect(screen.queryByText('450')).not.toBeNull()", REAL],
      ["await waitFor(() => expect(view.container).toHaveTextContent('450'))", REAL],
    ],
  ],
  Playwright: [
    "import { test, expect } from '@playwright/test';",
    "test('prices a ride', async ({ page, browserName }) => { await page.goto('/'); BODY });",
    [
      ["await expect(page.getByRole('status')).toHaveText('450')", REAL],
      ["expect(page.getByRole('status')).toHaveText('450')", INERT],
      ["page.getByText('450')", NONE],
      ["expect(await page.title()).toBe('Fares')", REAL],
      ["test.skip(browserName === 'webkit', 'no meter'); await page.waitForURL('/fare')", REAL],
    ],
  ],
  Cypress: [
    "",
    "it('prices a ride', () => { cy.visit('/'); BODY });",
    [
      ["cy.get('output').should('have.text', '450')", REAL],
      ["cy.pickRide(5)", REAL],
      ["cy.reload()", NONE],
    ],
  ],
  supertest: [
    "import request from 'supertest';",
    "it('prices a ride', async () => { BODY });",
    [
      ["await request(serve).get('/').expect(200)", RAN],
      ["await request(serve).get('/').expect(200, '450')", REAL],
      ["await request(serve).get('/').expect('450')", REAL],
      ["await request(serve).get('/none').expect(404)", REAL],
      ["const response = await request(serve).get('/'); expect(response.text).toBe('450')", REAL],
      ["await request(serve).get('/')", NONE],
    ],
  ],
  Angular: [
    "import { fakeAsync, tick } from '@angular/core/testing';",
    "it('prices a ride', fakeAsync(() => { tick(); BODY }));",
    [["expect(fare(5)).toBe(450)", REAL]],
  ],
  tspl: [
    "import test from 'node:test'; import tspl from '@matteo.collina/tspl';",
    "test('prices a ride', async (t) => { const plan = tspl(t, { plan: 1 }); BODY; await plan.completed; });",
    [
      ["plan.equal(fare(5), 450)", REAL],
      ["plan.ok(quote(5))", HOLLOW],
    ],
  ],
  "a wrapped runner": [
    "const test = require('harness')();",
    "test('prices a ride', (t) => { BODY });",
    [
      ["t.equal(fare(5), 450)", REAL],
      ["t.assert.ok(quote(5))", HOLLOW],
    ],
  ],
  proxyquire: [
    "const { quote: loaded } = require('proxyquire').noCallThru()('../src/fare', {});",
    "it('prices a ride', () => { BODY });",
    [
      ["expect(loaded(5).cents).toBe(450)", REAL],
      ["expect(loaded(5)).toBeTruthy()", HOLLOW],
    ],
  ],
  RuleTester: [
    "const tester = new (require('eslint').RuleTester)();",
    "tester.run('prices a ride', fare, { BODY });",
    [["valid: ['a'], invalid: [{ code: 'b', errors: 1 }]", REAL]],
  ],
  nock: [
    "import nock from 'nock';",
    "it('prices a ride', async () => { const scope = nock('https://fares.test').get('/5').reply(200); await load(5); BODY });",
    [
      ["scope.done()", REAL],
      ["", NONE],
    ],
  ],
  "fast-check": [
    "import fc from 'fast-check';",
    "it('prices a ride', () => { fc.assert(fc.property(fc.nat(), (km) => { BODY })); });",
    [
      ["return fare(km) >= 250", REAL],
      ["expect(fare(km)).toBeGreaterThan(249)", REAL],
      ["fare(km)", NONE],
    ],
  ],
};

describe.each(Object.entries(FRAMEWORKS))("%s", (framework, [imports, declaration, cases]) => {
  it.each(cases)("judges `%s` as %s", async (body, verdict) => {
    const files = {
      "package.json": JSON.stringify({ scripts: { test: framework === "chai" ? "mocha test/*.tsx" : "jest" } }),
      "src/fare.tsx": PRODUCT,
      "src/gateway.js": "exports.debit = (cents) => cents;",
      "test/fare.test.tsx": `${imports}\n${IMPORT}\n${declaration.replace("BODY", () => body)}`,
    };
    const { verdicts, facts } = await audit(files);
    expect(verdicts).toEqual({ "prices a ride": verdict });
    expect((await audit(files, { parser: "typescript-estree" })).facts.files).toEqual(facts.files);
  });
});
