import { locator } from "../../core/base/lines.js";
import type { Location } from "../../core/model/snapshot.js";
import type { Survey } from "../survey.js";
import type { Script } from "./state.js";

export function inlineScript(text: string, location: Location): Script {
  return { text, at: () => location };
}

export function fileScript(survey: Survey, file: string): Script | undefined {
  const text = survey.text(file);
  if (text === undefined) return undefined;
  survey.configs.add(file);
  survey.reached.add(file);
  return { text, file, at: locator(file, text) };
}

/** A script whose lines stand one below the other, indented, from that place on. */
export function blockScript(survey: Survey, text: string, start: Location): Script {
  const inText = locator(start.file, text);
  const at = (offset: number): Location => {
    const place = { ...start, line: start.line + inText(offset).line - 1 };
    return { ...place, column: Math.max(0, survey.lineAt(place).search(/\S/)) + 1 };
  };
  return { text, at };
}

/** A script that is the YAML scalar at that place. */
export function yamlScript(survey: Survey, text: string, location: Location): Script {
  const style = survey.lineAt(location)[location.column - 1];
  if (style !== "|" && style !== ">") return inlineScript(text, location);
  return blockScript(survey, text, { ...location, line: location.line + 1 });
}

/** Several scripts as the lines of one. */
export function joinScripts(scripts: [Script, ...Script[]]): Script {
  const at = (offset: number): Location => {
    let rest = offset;
    for (const script of scripts) {
      if (rest <= script.text.length) return script.at(rest);
      rest -= script.text.length + 1;
    }
    return scripts[0].at(0);
  };
  return { text: scripts.map(({ text }) => text).join("\n"), at };
}
