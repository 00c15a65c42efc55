import { pathsMatching } from "../core/base/lookups.js";
import { asksForIgnored } from "./doubt.js";
import { readManualScripts } from "./manual.js";
import { readCircleCi } from "./providers/circleci.js";
import { readGitHub } from "./providers/github.js";
import { readGitLab } from "./providers/gitlab.js";
import type { Survey } from "./survey.js";

export const OTHER_CI =
  /(^|\/)(Jenkinsfile[^/]*|\.?azure-pipelines[^/]*\.ya?ml)$|^(\.(travis|drone|cirrus|woodpecker|appveyor|build|zuul|evergreen|taskcluster)\.(ya?ml|star|jsonnet)|(appveyor|bitbucket-pipelines|cloudbuild|buildspec|codemagic|zuul)\.ya?ml)$|^\.(buildkite|azure-pipelines|azure|woodpecker|semaphore|teamcity|builds|evergreen|kokoro|tekton|pipelines|prow)\/|^OWNERS$/;

/** Follows CI, and then the scripts that only a person runs. */
export function followAll(survey: Survey): void {
  for (const read of [readOtherCi, readGitHub, readGitLab, readCircleCi, readManualScripts]) {
    try {
      read(survey);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      survey.note({
        file: [...survey.configs].at(-1) ?? "",
        line: 1,
        reason: "its scripts are too deeply nested to follow",
      });
      survey.blindSpots.push({ within: "", asksForIgnored: false });
    }
  }
}

function readOtherCi(survey: Survey): void {
  const files = pathsMatching(survey.snapshot, OTHER_CI);
  if (files[0] === undefined) return;
  survey.note({ file: files[0], line: 1, reason: "CI may run tests through a CI system that is not read" });
  survey.blindSpots.push({
    within: "",
    asksForIgnored: files.some((file) => asksForIgnored(survey, file)),
  });
}
