/** The entry for commands that parse source code in order to rewrite it. */

export { unlessRefused } from "../shared/refusal.js";
export { loadGrammar, parserFor } from "./parser.js";
export { field, type Syntax } from "./syntax.js";
