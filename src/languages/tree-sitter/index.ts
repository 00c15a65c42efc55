/** The entry for commands that parse source code in order to rewrite it. */

export { loadGrammar, parserFor } from "./parser.js";
export { field, type Syntax } from "./syntax.js";
