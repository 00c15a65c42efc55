await import("./cli/main.js");

export {};
