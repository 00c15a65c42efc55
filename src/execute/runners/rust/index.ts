import { compiledRunner } from "../compiled.js";
import { cargoBuilder } from "./build.js";

export const runner = compiledRunner(cargoBuilder);
