import type { Progress } from "../../execute/prove/prove.js";

const CLEAR_LINE = "\r\x1b[K";
const REDRAW_MS = 250;
/** A log gets a line now and then, and none for a short run. */
const LOG_MS = 10_000;

function clock(milliseconds: number): string {
  const seconds = Math.ceil(milliseconds / 1000);
  return seconds < 90 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
}

/** `budget` and `elapsed` are in milliseconds. */
export function progressLine(
  { verb = "Proving", doing, settled, total }: Progress,
  elapsed: number,
  budget = Infinity,
): string {
  const estimate = settled > 0 && settled < total ? (elapsed * (total - settled)) / settled : Infinity;
  const left = Math.min(estimate, Math.max(0, budget - elapsed));
  return `${verb}: ${settled} of ${total} tests, ${doing}${left < Infinity ? `, about ${clock(left)} left` : ""}`;
}

/** Shows on standard error how far the work has come. */
export async function withProveProgress<Result>(
  budget: number | undefined,
  work: (show: (progress: Progress) => void) => Promise<Result>,
): Promise<Result> {
  const { stderr } = process;
  const terminal = stderr.isTTY && process.env.TERM !== "dumb";
  let latest: Progress | undefined;
  function draw(): void {
    const line = latest && progressLine(latest, performance.now(), budget);
    if (line) stderr.write(terminal ? CLEAR_LINE + line.slice(0, (stderr.columns || Infinity) - 1) : `${line}\n`);
  }
  const timer = setInterval(draw, terminal ? REDRAW_MS : LOG_MS);
  try {
    return await work((progress) => {
      latest = progress;
    });
  } finally {
    clearInterval(timer);
    if (terminal) stderr.write(CLEAR_LINE);
  }
}
