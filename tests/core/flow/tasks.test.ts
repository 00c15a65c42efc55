import { describe, expect, test } from "vitest";
import { audit } from "../../support/audit.js";
import { factsOf, jsFiles, lastTestOf, pyFiles, rustFiles, verdictIn, verdicts } from "./support.js";

/** Rows of [what is protected, why its first check is lost or "runs", the test's body, what surrounds it]. */
function fates(language, rows) {
  test.each(rows.map(([title, fate, body, options]) => ({ title, fate, body, options })))(
    "$title: $fate",
    async ({ fate, body, options }) => {
      expect(fateOf(await factsOf(language, body, options))).toBe(fate);
    },
  );
}

function fateOf({ checks }) {
  return checks.find(({ strength }) => strength === "inert")?.reason.is ?? (checks.length > 0 ? "runs" : "no check");
}

describe("promises and timers", () => {
  const check = "async (km) => { expect(await load(km)).toBe(290); }";
  const top = `import { screen, waitFor } from "@testing-library/react";\nconst verify = ${check};`;
  const late = "() => { expect(fare(1)).toBe(290); }";
  const under = (runner) => ({ top, files: { "package.json": `{ "scripts": { "test": "${runner}" } }` } });
  fates(
    "js",
    [
      ["an async callback of forEach", "unawaited", `[1, 2].forEach(${check});`],
      ["awaiting forEach over a list", "unawaited", `await [1, 2].forEach(${check});`],
      ["awaiting the forEach of a production object", "runs", `await quote(1).forEach(${check});`],
      ["a map whose promises are dropped", "unawaited", "[1, 2].map(verify);"],
      ["Promise.all that is dropped", "unawaited", "Promise.all([verify(1), verify(2)]);"],
      ["Promise.all that is awaited", "runs", "await Promise.all([1, 2].map(verify));"],
      ["Promise.all that is returned", "runs", "const all = [1, 2].map(verify); return Promise.all(all);"],
      ["an async helper without await", "unawaited", "verify(1);"],
      ["an async helper whose promise is never read", "unawaited", "const done = verify(1);"],
      ["an async helper that is awaited later", "runs", "const done = verify(1); fare(2); await done;"],
      ["a wait for something else", "runs", "verify(1); await load(2);"],
      ["a check before the first await", "runs", "[1].forEach(async (km) => { expect(fare(km)).toBe(290); });"],
      ["a plan", "runs", "expect.assertions(1); verify(1);"],
      ["a runner that outlasts the test", "runs", "verify(1);", under("node --test")],
      [
        "a returned promise that resolves after the check",
        "runs",
        "return new Promise((end) => { load(1).then((cents) => { expect(cents).toBe(290); end(); }); });",
      ],
      ["waitFor without await", "unawaited", `waitFor(${late});`],
      ["waitFor with await", "runs", `await waitFor(${late});`],
      ["a comparison returned to waitFor", "answer-dropped", "await waitFor(() => fare(1) === 290);"],
      ["a throwing query in such a comparison", "runs", 'await waitFor(() => screen.getByText("290") !== null);'],
      ["findBy without await", "unawaited", 'screen.findByText("290");'],
      ["a timer that the test does not wait for", "outlived", `setTimeout(${late}, 50);`],
      ["a timer and then a wait", "runs", `setTimeout(${late}, 50); await load(1);`],
      ["a timer and a clock that is moved on", "runs", `setTimeout(${late}, 50); jest.runAllTimers();`],
      ["a timer in a callback", "runs", `each(() => { setTimeout(${late}, 50); });`],
      ["a timer under mocha", "runs", `setTimeout(${late}, 50);`, under("mocha")],
    ].map(([title, fate, body, options = under("jest")]) => [title, fate, body, options]),
  );

  test("what one dropped helper awaits is no wait for another", async () => {
    expect(await verdictIn(jsFiles(`${top}\ntest("a", () => { verify(1); verify(2); });`))).toBe("inert-assertion");
  });
});

describe("coroutines, tasks and threads in Python", () => {
  const top = `import asyncio, threading
from concurrent.futures import ThreadPoolExecutor
async def verify(): assert fare(1) == 290
def work(): assert fare(1) == 290`;
  const thread = "thread = threading.Thread(target=work)\nthread.start()\nthread.join()";
  const strict = { "pytest.ini": "[pytest]\npythonpath = .\nfilterwarnings = error\n" };
  const signals = "seen = []\ndef work():\n    assert fare(1) == 290\n    seen.append(1)\n";
  fates(
    "py",
    [
      ["a coroutine that is dropped", "never-awaited", "verify()\nasyncio.run(asyncio.sleep(1))"],
      ["a coroutine that is run", "runs", "asyncio.run(verify())"],
      ["a coroutine given to a loop", "runs", "asyncio.new_event_loop().run_until_complete(verify())"],
      ["a decorated coroutine function", "runs", "@asyncio.sync\nasync def own(): assert fare(1) == 290\nown()"],
      ["a task that is dropped", "unjoined", "asyncio.create_task(verify())\nawait asyncio.sleep(1)"],
      ["a task that is never read", "unjoined", "task = asyncio.create_task(verify())"],
      ["a task that is awaited", "runs", "task = asyncio.create_task(verify())\nawait task"],
      ["a task that may be replaced", "runs", "task = asyncio.create_task(verify())\nif LIMIT: task = 1\nawait task"],
      ["gather without await", "unjoined", "asyncio.gather(verify(), verify())"],
      ["gather with await", "runs", "await asyncio.gather(verify(), verify())"],
      ["a thread, even when joined", "other-thread", thread],
      ["a thread where warnings are errors", "runs", thread, strict],
      ["a thread whose next step the test checks", "runs", `${signals}${thread}\nassert seen == [1]`],
      ["a thread whose next step nothing reads", "other-thread", `${signals}${thread}`],
      ["a future that is dropped", "unjoined", "with ThreadPoolExecutor() as pool:\n    pool.submit(work)"],
      ["a future that is asked", "runs", "with ThreadPoolExecutor() as pool:\n    pool.submit(work).result()"],
      ["raises that is never entered", "never-entered", "pytest.raises(TypeError)\nfare(None)"],
      ["raises with a pattern, never entered", "never-entered", 'pytest.raises(TypeError, match="km")\nfare(None)'],
      ["raises that is entered later", "runs", "expected = pytest.raises(TypeError)\nwith expected:\n    fare(None)"],
      ["raises that is given the function", "runs", "pytest.raises(TypeError, fare, None)"],
      ["raises that is given spread arguments", "runs", "pytest.raises(*[TypeError, fare, None])"],
      ["a misspelt mock assertion in an assert", "missing-prefix", "m = mock.Mock()\neach(m)\nassert m.called_once"],
    ].map(([title, fate, body, files]) => [title, fate, body, { top, files }]),
  );

  const method = "    async def test_a(self): assert fare(1) == 290";
  test.each([
    ["a plain TestCase", "test-not-awaited", "class T(unittest.TestCase):"],
    ["an IsolatedAsyncioTestCase", "runs", "class T(unittest.IsolatedAsyncioTestCase):"],
    ["a pytest class", "runs", "class TestT:"],
    ["a TestCase that runs its tests itself", "runs", "class T(unittest.TestCase):\n    def run(self, result): pass"],
    ["a TestCase with a metaclass", "runs", "class T(unittest.TestCase, metaclass=Meter):"],
    ["a decorator that may await it", "runs", "class T(unittest.TestCase):\n    @each"],
  ])("an async test in %s: %s", async (_, fate, head) => {
    expect(fateOf(await lastTestOf(pyFiles(`${head}\n${method}`)))).toBe(fate);
  });
});

describe("goroutines and handles in Go", () => {
  const check = "if Fare(1) != 290 { t.Error() }";
  const top = 'import "sync"\nimport "github.com/stretchr/testify/assert"\nimport . "github.com/onsi/gomega"';
  const polled = "Eventually(func() int { return Fare(1) })";
  fates(
    "go",
    [
      ["a goroutine that nothing waits for", "outlived", `go func() { ${check} }()`],
      ["a wait group", "runs", `var wg sync.WaitGroup\ngo func() { ${check}; wg.Done() }()\nwg.Wait()`],
      ["a deferred wait", "runs", `var wg sync.WaitGroup\ndefer wg.Wait()\ngo func() { ${check} }()`],
      ["a wait in a cleanup", "runs", `var wg sync.WaitGroup\nt.Cleanup(wg.Wait)\ngo func() { ${check} }()`],
      ["a receive", "runs", `done := make(chan int)\ngo func() { ${check}; close(done) }()\n<-done`],
      ["a range over a channel", "runs", `c := make(chan int)\ngo func() { ${check} }()\nfor range c {}`],
      ["a home-made T", "own-handle", "assert.Equal(new(testing.T), 290, Fare(1))"],
      ["a home-made T whose answer is used", "runs", "if !assert.Equal(&testing.T{}, 290, Fare(1)) { t.Error() }"],
      ["a home-made T under require, which ends the test", "runs", "require.Equal(&testing.T{}, 290, Fare(1))"],
      ["Eventually with no ending", "no-matcher", `${polled}.WithTimeout(5)`],
      ...["To", "ToNot", "NotTo"].map((end) => [`Eventually with ${end}`, "runs", `${polled}.${end}(Equal(290))`]),
    ].map((row) => [...row, { top }]),
  );

  const loop = (inner) => `for _, km := range []int{1, 2} { t.Run("", func(t *testing.T) { ${inner} }) }`;
  const old = { files: { "go.mod": "module example.com/fare\ngo 1.21\n" } };
  fates("go", [
    ["a loop variable read after Parallel", "last-row-only", loop("t.Parallel(); require.Equal(t, 1, Fare(km))"), old],
    ["one copied before Parallel", "runs", loop("n := km; t.Parallel(); require.Equal(t, 1, Fare(n))"), old],
    ["one read with no Parallel", "runs", loop("require.Equal(t, 1, Fare(km))"), old],
  ]);
});

describe("futures and threads in Rust", () => {
  const check = "assert_eq!(fare(1), 290);";
  const top = `async fn verify() { ${check} }\n#[tokio::main]\nasync fn blocking() { ${check} }`;
  fates(
    "rs",
    [
      ["a future that is dropped", "never-awaited", "verify();"],
      ["an async block that is never read", "never-awaited", `let work = async { ${check} };`],
      ["a future that a closure returns", "runs", `serve(|| async move { ${check} });`],
      ["a future that is awaited", "runs", "verify().await;"],
      ["a future given to an executor", "runs", "futures::executor::block_on(verify());"],
      ["an async function that an attribute runs", "runs", "blocking();"],
      ["a handle that is dropped", "unjoined", `std::thread::spawn(|| { ${check} });`],
      ["a handle that is never read", "unjoined", `let _handle = std::thread::spawn(|| { ${check} });`],
      ["a join whose outcome is dropped", "unjoined", `let h = std::thread::spawn(|| { ${check} }); let _ = h.join();`],
      ["a join that is unwrapped", "runs", `let h = std::thread::spawn(|| { ${check} }); h.join().unwrap();`],
      ["a spawned future that is dropped", "unjoined", "tokio::spawn(verify());"],
      ["a spawned future that is unwrapped", "runs", "tokio::spawn(verify()).await.unwrap();"],
      [
        "a message that is sent after the check",
        "runs",
        `let (tx, rx) = std::sync::mpsc::channel(); std::thread::spawn(move || { ${check} tx.send(1) }); rx.recv().unwrap();`,
      ],
      [
        "a server that a failure stops",
        "runs",
        `tokio::spawn(async { loop { save(1); ${check} } }); save(2).unwrap();`,
      ],
    ].map((row) => [...row, { top }]),
  );
});

describe("a callback that nothing shows to have run", () => {
  const listener = "(cents) => { expect(cents).toBe(290); }";
  verdicts("js", [
    ["a listener", "conditional-assertion", `new Meter().on("fare", ${listener});`],
    ["a listener with a plan", "real", `expect.assertions(1); each(${listener});`],
    ["a listener beside a later check", "real", `each(${listener}); expect(fare(1)).toBe(290);`],
    ["a callback that is the scope of the test", "real", "each((meter) => { expect(meter.start(1)).toBe(290); });"],
    ["a listener that ends a wait", "real", "await new Promise((end) => each((n) => { expect(n).toBe(1); end(); }));"],
  ]);
  verdicts("py", [["a listener", "conditional-assertion", "def heard(cents): assert cents == 290\neach(heard)"]]);
  verdicts("rs", [["a listener", "conditional-assertion", "each(|cents| assert_eq!(cents, 290));"]]);
  verdicts("go", [["a callback that must not run", "real", "Run(func() { t.Error() })"]]);

  test("the finding speaks of the callback", async () => {
    const { of } = await audit(jsFiles(`test("a", () => { each(${listener}); });`));
    expect(of("conditional-assertion")[0].message).toContain("when the callback is never called");
  });
});

describe("a time limit", () => {
  const limited = "tokio::time::timeout(LIMIT, serve()).await";
  test.each([
    ["that is unwrapped", true, `${limited}.unwrap();`],
    ["whose outcome is dropped", false, `${limited};`],
    ["on the setup", false, `${limited}.unwrap(); fare(1);`],
    ["before a weak check", false, `let q = parse("1"); ${limited}.unwrap(); assert!(true);`],
  ])("%s is the check: %s", async (_, real, body) => {
    expect((await verdictIn(rustFiles(`#[test]\nfn subject() { ${body} }`))) === "real").toBe(real);
  });
  verdicts("py", [["wait_for", "real", "await asyncio.wait_for(Meter().start(1), 5)", { top: "import asyncio" }]]);
});

describe("a sleep before a check", () => {
  test.each([
    ["expect(meter.total).toBe(290);", true],
    ["expect(meter.total).toBe(0);", false],
    ["expect(meter.running).toBeFalsy();", false],
    ["expect(meter.rides).toHaveLength(0);", false],
    ["expect(listener).not.toHaveBeenCalled();", false],
    ["expect(listener).toHaveBeenCalled();", true],
  ])("%s races the clock: %s", async (check, races) => {
    const action = "const listener = jest.fn(); const meter = new Meter(listener);";
    const { sleep } = await factsOf("js", `${action} await new Promise((end) => setTimeout(end, 50)); ${check}`);
    expect(sleep !== undefined).toBe(races);
  });
});

describe("a return before every check", () => {
  const gate = { is: "environment", name: "SLOW" };
  test.each([
    ["js", "if (!process.env.SLOW) return;\nexpect(fare(1)).toBe(290);", [gate]],
    ["py", 'if not os.getenv("SLOW"): return\nassert fare(1) == 290', [gate]],
    ["go", 'if os.Getenv("SLOW") == "" { return }\nrequire.Equal(t, 290, Fare(1))', [gate]],
    ["rs", 'if std::env::var("SLOW").is_err() { return; }\nassert_eq!(fare(1), 290);', [gate]],
    ["js", "expect(fare(1)).toBe(290);\nif (!process.env.SLOW) return;\nexpect(fare(2)).toBe(330);", []],
    ["go", 'if os.Getenv("SLOW") == "" { return }\nFare(1)', []],
  ])("in %s, %j", async (language, body, gates) => {
    expect((await factsOf(language, body)).gates.map(({ runsIf }) => runsIf)).toEqual(gates);
  });
});
