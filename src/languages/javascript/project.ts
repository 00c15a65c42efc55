/** The entry for readers of a project's configuration. */

export { jestProjects } from "./collect/jest.js";
export { runnerSetups, settingOf } from "./collect/setups.js";
export { ROOT, readScriptConfig, repositoryPath, settingAt, UNKNOWN } from "./config/index.js";
