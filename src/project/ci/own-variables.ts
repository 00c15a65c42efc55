import { isForeign, isTestPath } from "../../core/base/file-kinds.js";
import { baseName, languageOf } from "../../core/base/paths.js";
import type { FileSummary } from "../../core/model/facts.js";
import { escapeRegex } from "../../repo/globs.js";
import type { ProjectContext } from "../context.js";

const SETTINGS =
  /^(\.env(\..+)?|.+\.env|\.?pytest\.(ini|toml)|pyproject\.toml|setup\.cfg|config\.toml|nextest\.toml|\.mocharc.*|cypress.*\.json)$/;
const SETUP_CODE = /setup|config|conftest|bootstrap|settings|^build\.rs$|^__init__\.py$|env/i;
const TEMPLATE = /\.(example|sample|template|dist)$/;

function setsInCode(name: string): RegExp {
  const quoted = `["'\`]${name}["'\`]`;
  const forms = [
    `(set_?(env|var|default)|stubEnv|putenv|\\.env)\\w*\\(\\s*${quoted}`,
    `env(iron)?(\\.${name}|\\[${quoted}\\])\\s*(\\|\\||\\?\\?)?=(?!=)`,
    `["'\`](cargo::?rustc-env=)?${name}=[^\\s"'\`]*["'\`]`,
    `(^|[{,(])[ \\t]*(${name}|${quoted})[ \\t]*(:|=(?!=))(?!.*(environ|getenv|\\benv\\b))`,
  ];
  return new RegExp(forms.join("|"), "im");
}

/** The variables that a test requires, and that the repository's tests, setup code or runner settings set. */
export function findOwnVariables({ snapshot, files, ci }: ProjectContext, judged: FileSummary[]): string[] {
  const names = new Set(judged.flatMap(({ variables }) => variables));
  if (names.size === 0) return [];
  const testFiles = new Set(files.map(({ path }) => path));
  const languages = new Set(files.map(({ language }) => language));
  const copied = ci.commands.filter(({ inCi }) => inCi).flatMap(({ argv }) => argv.map(baseName));
  const own = new Set<string>();
  for (const path of snapshot.paths) {
    const language = languageOf(path);
    const name = baseName(path);
    const isSettings = SETTINGS.test(name) && !language && (!TEMPLATE.test(name) || copied.includes(name));
    const isCode =
      language && languages.has(language) && (testFiles.has(path) || isTestPath(path) || SETUP_CODE.test(name));
    const text = (isSettings || isCode) && !isForeign(path) ? (snapshot.read(path) ?? "") : "";
    for (const variable of [...names].filter((each) => text.includes(each))) {
      const code = text.replace(/^[ \t]*(#|\/\/|\* ).*$/gm, "");
      const constant = new RegExp(`(\\w+)(?:: *&?\\w+)? *:?= *["']${escapeRegex(variable)}["']`).exec(code)?.[1];
      const throughConstant =
        constant &&
        new RegExp(
          `([sS]et_?(env|var)|\\.env)\\(\\s*${constant}\\b|${constant} *\\+ *"=|%s=.*${constant}|\\[${constant}\\] *=[^=]`,
        ).test(code);
      const inSettings =
        isSettings &&
        new RegExp(`(^|[\\s"':{])${escapeRegex(variable)}["']?\\s*[=:]`, "m").test(
          code.replace(/^.*\bset \w+=.*$/gim, ""),
        );
      if (inSettings || (isCode && (throughConstant || setsInCode(escapeRegex(variable)).test(code))))
        own.add(variable);
    }
  }
  return [...own];
}
