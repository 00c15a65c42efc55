/** The job cannot be done as asked. Its message is shown as it is, and the exit status is 2. */
export class UsageError extends Error {}
