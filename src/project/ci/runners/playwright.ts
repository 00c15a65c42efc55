import { isWithin } from "../../../core/base/paths.js";
import { matches } from "../../../core/ci/words.js";
import type { Filter } from "../../../core/model/ci.js";
import { runnerSetups, settingAt, settingOf } from "../../../languages/javascript/project.js";
import { stringsOf } from "../../../repo/formats/document.js";
import { wildcard } from "../../../repo/globs.js";
import type { Arguments } from "../../../shell/arguments.js";
import { exactly, readable } from "../../../shell/patterns.js";
import type { Call } from "../../../shell/survey.js";
import { matching, UNKNOWN } from "./run.js";

export interface PlaywrightProject {
  name: string;
  /** Its `dependencies` and `teardown`. Absent when they cannot be worked out. */
  needs?: string[];
}

export function playwrightProjects({ survey, directory }: Call): PlaywrightProject[] {
  return runnerSetups(survey.snapshot)
    .filter((setup) => setup.runner === "playwright" && isWithin(setup.directory, directory))
    .flatMap((setup) => [settingOf(setup, "projects") ?? []].flat())
    .map((project) => {
      const needs = ["dependencies", "teardown"].flatMap((key) => settingAt(project, key) ?? []);
      const [name = ""] = stringsOf(settingAt(project, "name"));
      return { name, needs: stringsOf(needs).length === needs.length ? stringsOf(needs) : undefined };
    });
}

/** The projects that the chosen ones depend on. Playwright runs those whole, whatever the filters say. */
export function neededProjects(projects: PlaywrightProject[], args: Arguments): Filter[] {
  const asked = args.all("--project").map((name) => ({ pattern: wildcard(name), ignoreCase: true }));
  const reached = new Set(
    projects.filter(({ name }) => asked.length === 0 || !name || asked.some((each) => matches(each, name))),
  );
  const needed = new Set<string>();
  for (const { needs } of reached) {
    if (!needs) return [UNKNOWN];
    for (const name of needs) needed.add(name);
    for (const project of projects) if (needs.includes(project.name)) reached.add(project);
  }
  return needed.size > 0 ? [{ is: "project", pattern: exactly(...needed) }] : [];
}

/** `--grep` also searches the name of the project, and the path of the file below `testDir`. */
export function beforeTitle(pattern: string, ignoreCase: boolean | undefined, projects: PlaywrightProject[]): Filter[] {
  const named = projects.filter(({ name }) => name && readable(pattern) && matches({ pattern, ignoreCase }, name));
  return [
    matching("path", `(?:${pattern})[^/]*$`, ignoreCase),
    { is: "all", of: [matching("path", pattern.split(/ |\\s|\.[*+]/)[0] || pattern, ignoreCase), UNKNOWN] },
    ...named.map(({ name }): Filter => ({ is: "project", pattern: exactly(name) })),
  ];
}
