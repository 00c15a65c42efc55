import manifest from "../../../package.json" with { type: "json" };

export const MANIFEST: { name: string; version: string; description: string } = manifest;
