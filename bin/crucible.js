#!/usr/bin/env node
// CommonJS, as bin/package.json says, since Node's loader of ES modules would add a tenth to a short run.
require("../dist/launch.cjs");
