import type { Language } from "../../core/model/workspace.js";

export async function createLanguage(): Promise<Language> {
  throw new Error("the python front end is not built yet");
}
