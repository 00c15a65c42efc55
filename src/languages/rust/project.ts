/** The entry for readers of a project's configuration. */

export {
  type Cargo,
  type CargoPackage,
  type CargoTarget,
  type CargoWorkspace,
  crateName,
  enabledFeatures,
  readCargo,
} from "./config/manifest.js";
