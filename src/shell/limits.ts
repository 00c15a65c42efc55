/** Past these, the rest is unknown. */
export const MAX_COMMANDS = 200_000;
export const MAX_COMMANDS_PER_JOB = { ci: 20_000, manual: 3_000, bare: 0 };
export const MAX_DEPTH = 40;
export const MAX_WORD_LENGTH = 100_000;
export const MAX_LOOP_TURNS = 64;
export const MAX_MATRIX_LEGS = 1024;
