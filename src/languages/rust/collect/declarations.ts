import { isExample } from "../../../core/base/file-kinds.js";
import { type Locator, locator } from "../../../core/base/lines.js";
import { lazy } from "../../../core/base/memo.js";
import { negate } from "../../../core/model/conditions.js";
import type { Requirement, Skip, Uncollected } from "../../../core/model/facts.js";
import type { Span } from "../../../core/model/tree.js";
import type { Declaration } from "../../../core/model/workspace.js";
import { firstFrom } from "../../shared/spans.js";
import type { TestItem, Unit } from "../lower/scope.js";
import { TEST_ANNEX, TEST_CRATE } from "../resolve/crates.js";
import { ALWAYS, type Attribute, isTestAttribute, lastSegment, named } from "../scan/attributes.js";
import { slice } from "../scan/mask.js";

/** Attributes that are known to add no check to a test. */
const HARMLESS = new RegExp(
  `^(${`cfg cfg_attr allow deny warn expect forbid doc ignore should_panic inline cold track_caller must_use deprecated no_mangle
  coverage no_coverage skip serial parallel file_serial file_parallel traced_test instrument timeout awt trace case values
  test_log retry flaky_test named test_context mutants apply template main`
    .split(/\s+/)
    .join("|")})$`,
);
const TOOL = /^(rustfmt|rustversion|clippy|case|mutants|diagnostic)::/;
/** Test attributes that are known to run the body and judge nothing else. */
const RUNNER =
  /^(test|rstest|test_case|test_matrix|quickcheck|proptest|property_test|parameterized|gtest|(wasm_bindgen|async|tokio|actix|pg|sealed)_test)$/;

const FLAWS: Record<NonNullable<TestItem["flaw"]>, Uncollected> = {
  unmarked: { why: "it has no `#[test]` attribute, and nothing calls it", fix: "Put `#[test]` above it." },
  nested: { why: "it is inside a function, where `#[test]` has no effect", fix: "Move it out to the module." },
};

/** What the `cfg` attributes of a list ask for. */
export function runConditionsOf(attributes: Attribute[], locate: () => Locator): Requirement[] {
  return attributes.flatMap(({ condition, start, byDefault }) =>
    condition && condition !== ALWAYS ? [{ runsIf: condition, location: locate()(start), usual: byDefault }] : [],
  );
}

export function declarationsOf(unit: Unit): Declaration[] {
  const { file, crates, definitions } = unit;
  const text = crates.textOf(file);
  const locate = lazy(() => locator(file, text));

  const owner = crates.ownerOf(file);
  const library = crates.libraryOf(owner);
  const isLibrary = library && /^[ \t]*(pub |#\[macro_)/m.test(crates.textOf(library.path));
  const testsHelpers = owner && isLibrary && TEST_CRATE.test(owner.name) && !/[-_]tests$/.test(owner.name);
  const watchesHeap = text.includes("#[global_allocator]") ? "the file's allocator may be its check" : undefined;
  const shown = isExample(file) ? "it is in a folder of examples" : undefined;
  const hiddenPurpose = testsHelpers ? "it tests a crate of test helpers" : (watchesHeap ?? shown);

  /** A comment on the attribute's line, or on the line above it or above the test. */
  function commentBeside(attribute: Span, test: Span): string | undefined {
    const beside = ({ start, end }: Span): boolean =>
      (start >= test.start && start < text.indexOf("\n", attribute.end) && start >= attribute.end) ||
      [attribute, test].some(
        (next) => end <= next.start && next.start - end < 200 && /^\n?[ \t]*$/.test(text.slice(end, next.start)),
      );
    // A doc comment describes the test; it gives a reason only if it speaks of leaving it out.
    const explains = (comment: string): boolean =>
      !/^\/(\/[/!]|\*[*!])/.test(comment) || /ignor|skip|requir|need|slow|flak|manual/i.test(comment);
    const comments = unit.modules.get(file)?.comments ?? [];
    const found = comments
      .slice(
        Math.max(0, firstFrom(comments, test.start) - 1),
        firstFrom(comments, text.indexOf("\n", test.end) + 1 || text.length),
      )
      .filter(beside)
      .map((span) => slice(text, span))
      .filter(explains);
    return found
      .map((comment) => comment.replace(/^\/[/*!]+|\*\/$/g, "").trim())
      .find((comment) => /\p{L}/u.test(comment) && !comment.includes("crucible-ignore"));
  }

  function declare(test: TestItem): Declaration {
    const { start, end, name, module, body, attributes, rows, flaw } = test;
    const requirements = runConditionsOf(attributes, locate);
    const markers = attributes.filter(isTestAttribute);
    const conditions = markers.flatMap(({ when }) => when ?? []);
    if (conditions.length > 0 && conditions.length === markers.length)
      requirements.push({ runsIf: { is: "any", of: conditions }, location: locate()(start) });
    // In rstest, an attribute that stands before a `#[case]` belongs to that case alone.
    const lastRow = attributes.findLastIndex((one) => /^case(::|$)/.test(one.name));
    let skip: Skip | undefined;
    for (const ignore of attributes.slice(lastRow + 1).filter((one) => one.name === "ignore")) {
      const location = locate()(ignore.start);
      if (ignore.when && ignore.when !== ALWAYS) {
        requirements.push({
          runsIf: {
            is: "any",
            of: [negate(ignore.when), { is: "option", name: "--ignored" }, { is: "option", name: "--include-ignored" }],
          },
          location,
          usual: ignore.byDefault === undefined ? undefined : !ignore.byDefault,
        });
      } else skip = { form: "ignored", location, reason: ignore.value || commentBeside(ignore, test) };
    }
    const panics =
      named(attributes, "should_panic") ?? markers.find(({ args }) => /=>\s*panics\b/.test(slice(text, args)));
    const foreign = attributes.find(
      (one) => !TOOL.test(one.name) && !HARMLESS.test(lastSegment(one.name)) && !RUNNER.test(lastSegment(one.name)),
    );
    return {
      start,
      end,
      name,
      at: test.nameAt.start,
      module,
      body,
      suite: module
        .slice(file.length + 1)
        .split("::")
        .filter((part) => part && part !== TEST_ANNEX),
      expects: panics && { claim: "throws", at: panics.start, expected: panics.value },
      rows,
      skip,
      requirements,
      conditional: attributes.some((one) => one.name === "cfg" && /^\s*not\s*\(/.test(slice(text, one.args))),
      uncollected: flaw && FLAWS[flaw],
      unknown: foreign ? `the attribute #[${foreign.name}] may add checks` : hiddenPurpose,
    };
  }

  const isTemplate = ({ attributes }: TestItem): boolean => named(attributes, "template") !== undefined;
  // A macro that could not be written out is listed once, however often it called itself.
  const repeats = ({ name, start }: TestItem, index: number): boolean =>
    name.endsWith("!") && unit.tests[index - 1]?.name === name && unit.tests[index - 1]?.start === start;
  return unit.tests
    .filter((test, index) => !repeats(test, index))
    .filter((test) => !isTemplate(test) && !(test.flaw === "unmarked" && definitions.isMentioned(test.name, file)))
    .map(declare);
}
