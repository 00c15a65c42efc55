import type { Document } from "../../repo/formats/document.js";
import { asksForIgnored } from "../doubt.js";
import type { Survey } from "../survey.js";

/** Reads a CI file. One that cannot be read may run anything. */
export function openConfig(survey: Survey, file: string): Document | undefined {
  const document = survey.document(file);
  if (!document) return undefined;
  survey.configs.add(file);
  if (!document.problem) return document;
  survey.blindSpots.push({ within: "", asksForIgnored: asksForIgnored(survey, file) });
  return undefined;
}

/** GitLab and CircleCI hand every job the credentials and addresses that are kept in the project's settings. */
export const SET_IN_SETTINGS =
  "TOKEN|KEY|SECRET|PASS|CREDENTIAL|ACCOUNT|USER|_ID$|URL|URI|DSN|HOST|ENDPOINT|BUCKET|REGION";
