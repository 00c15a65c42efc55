/** The entry for readers of a project's configuration. */

export { type PytestConfig, pytestConfigFor } from "./config/pytest.js";
