import { compiledRunner } from "../compiled.js";
import { goBuilder } from "./build.js";

export const runner = compiledRunner(goBuilder);
