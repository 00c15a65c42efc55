import "./cli/main.js";
