import { TOO_DEEP, withinLimits } from "../../../core/base/errors.js";
import { nestsTooDeeply } from "../scan/mask.js";
import type { Parsed, Parser } from "./parsed.js";

/** oxc overflows its native stack on deep nesting, which no handler survives, so such a file is refused unparsed. */
export function parse(parser: Parser, file: string, text: string): Parsed {
  const refused = (unreadable: string): Parsed => ({ unreadable });
  const hasJsx = !/\.[cm]?ts$/.test(file);
  return withinLimits(() => (nestsTooDeeply(text, hasJsx) ? refused(TOO_DEEP) : parser(file, text)), refused);
}
