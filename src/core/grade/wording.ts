import { memoize } from "../base/memo.js";

/** What names and comments say. These only ever soften a verdict, or tell one weak kind from another. */

/** `TestParsesHTTPDates` and `test_parses_http_dates` both give `test parses http dates`. */
export const wordsOf: (name: string) => string = memoize((name) =>
  name
    .replace(/(\p{Ll}|\d)(\p{Lu})/gu, "$1 $2")
    .replace(/(\p{Lu})(\p{Lu}\p{Ll})/gu, "$1 $2")
    .replace(/['’]/g, "")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim()
    .toLowerCase(),
);

const NEGATION = "(not|no|non|without|never|doesnt|dont|shouldnt|wont|didnt|cannot|cant|avoids?|prevents?|nothing)";
const MISHAP =
  "(crash|panic|rais|throw|error|exception|fail|hang|block|deadlock|race|racing|leak|overflow|segfault|blow|explod|warn|break|die|loop|recurs|complain|reject|freez|degrad|time ?out|timing out|stall)";
const NO_MISHAP = new RegExp(`\\b${NEGATION}( \\w+){0,3} ${MISHAP}`);
const SURVIVAL = new RegExp(
  `${NO_MISHAP.source}|\\b(no ?op|nopanic|smoke|race|races|deadlocks?|segfault|crash(es|ed|ing)?|panics?|panicked|stack overflow|infinite (loop|recursion)|thread safe(ty)?|concurren(t|tly|cy)|stress|fuzz\\w*|bench(mark)?|gracefully|survives?|tolerates?|(would|usually|normally) (raise|throw|fail|panic|crash)|used to (raise|throw|fail|panic|crash)|idempotent|cleanly|(be|is|are) safe|safely|still works?|regression|used to|(issue|bug|gh) ?\\d+)\\b`,
);

/** Whether a name or comment says that not crashing, not racing or compiling is the claim. */
export function claimsSurvival(text: string): boolean {
  return SURVIVAL.test(wordsOf(text)) || /#\d{2,}\b/.test(text);
}

export function deniesMishap(text: string): boolean {
  return NO_MISHAP.test(wordsOf(text));
}

const COMPILING =
  /\b(compiles?|compilation|compile time|type ?checks?|type (inference|level|safe\w*)|typings?|infer\w*|send (and )?sync|is (send|sync)|object safe|implements?|satisfies)\b/;

export function claimsCompiling(text: string): boolean {
  return COMPILING.test(wordsOf(text));
}

/** Whether it says that the claim is only that something is there to be imported or named. */
export function claimsExistence(text: string): boolean {
  return claimsCompiling(text) || /\b(importable|import(s|ed)?|exists?|types?)\b/.test(wordsOf(text));
}

/** Whether a name says in so many words that the code puts up with something. */
export function claimsTolerance(name: string): boolean {
  return /\b(accept\w*|allow\w*|permit\w*|successfully|succeeds|pass|passes|parses|positive|should (start|load|parse)|can|supports?|ok|valid)\b/.test(
    wordsOf(name),
  );
}

/** Whether a name is about odd input, which it is enough to get through. */
export function isAboutEdgeInput(name: string): boolean {
  return /\b(nil|null|none|empty|zero|missing|absent|ignored?|ignores|twice|no|without|unknown|nonexistent|circular|disabled)\b/.test(
    wordsOf(name),
  );
}

const ACCEPTANCE =
  /\b(accept\w*|allow\w*|permit\w*|valid|validates?|ok|okay|succeeds?|success\w*|passes|parses|parseable|positive|should (start|load|parse|open)|can|supports?|supported|loads|starts|builds|compiles?|works)\b/;

export function claimsAcceptance(name: string): boolean {
  return ACCEPTANCE.test(wordsOf(name));
}

/** Whether a function's whole job is to accept or reject. */
export function isValidator(name: string): boolean {
  return /\b(validat\w*|valid|check\w*|verif\w*|ensure|assert|require|authori[sz]e|authenticate|ping)\b/.test(
    wordsOf(name),
  );
}

export function isCleanup(name: string): boolean {
  return /^(must )?(close|stop|shutdown|cleanup|clean up|teardown|tear down|drop|dispose|destroy|rollback|unlock|release|remove all|kill|wait)\b/.test(
    wordsOf(name),
  );
}

export function isErrorName(name: string): boolean {
  return /^(e|ex|exc|panic)$|\b(err|errs|errors?|exception|failure|rejection)( ?\d+)?$|^err\b/.test(wordsOf(name));
}

/** Whether a member is named like a part of the rig, as no flag is. */
export function isThingName(name: string): boolean {
  return /\b(client|server|connection|db|app|instance|context|session|page|browser|id|token|url|data|content|result)$/.test(
    wordsOf(name),
  );
}

/** Python's way to ask whether a time knows its zone. */
export function isAwareness(name: string): boolean {
  return name === "tzinfo" || name === "utcoffset";
}

/** Whether a function returns only once something has come about. */
export function isWait(name: string): boolean {
  return /^(a?wait (for|until)|when|until|eventually)\b/.test(wordsOf(name));
}

export function isStatusName(name: string): boolean {
  return /^(status|status code|code|return ?code|exit ?(code|status)|rc|ret)$/.test(wordsOf(name));
}

/** Whether a function finds something by a key, so that finding anything at all is the claim. */
export function isLookupName(name: string): boolean {
  return /^(get|find|search|match|fullmatch|exec|lookup|look up|locate|index of|position|first|closest)$|^query( all)? by\b|^query selector|^(lookup|match|detect|recogni[sz]e)\b|^(get|find)( all)? (by|element|attribute|header)\b|^find\b/.test(
    wordsOf(name),
  );
}

export function isBuilderName(name: string): boolean {
  return /^(must )?(new|create|make|build|parse|load|open|from|render|generate|compile|init|read|decode|with|to|format|process|extract|calculate|compute|run|execute)\b/.test(
    wordsOf(name),
  );
}

/** Names of things at the edge of a system, whose doubles stand in for the outside world. */
export function isBoundaryName(name: string): boolean {
  return /\b(clock|time|timer|now|date|sleep|random|uuid|env|environment|config|configuration|settings|constants|log|logger|logging|telemetry|metrics|analytics|sentry|tracer|tracing|http|https|fetch|request|requests|client|sdk|api|conn|connection|socket|transport|server|gateway|provider|llm|openai|anthropic|stripe|aws|s3|supabase|firebase|mail|email|mailer|smtp|sms|fs|dir|directory|path|home|root|cwd|adapter|writer|reader|exec|subprocess)\b/.test(
    wordsOf(name),
  );
}
