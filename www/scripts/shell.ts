import { spawn, spawnSync } from "node:child_process";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import which from "which";

export const root = fileURLToPath(new URL("../../", import.meta.url));
/** Tools that take minutes to build are kept outside the checkout, for every clone to share. */
export const toolCache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "fellscape");

// Everything goes to stderr, because `npm pack` prints its result on stdout.
export function say(message: string): void {
  console.error(`==> ${message}`);
}

/** Announces a step of the build, with how long it takes on two cores when nothing is cached. */
export function sayStep(message: string, usualSeconds: number): void {
  const time = usualSeconds < 120 ? `${usualSeconds} s` : `${Math.round(usualSeconds / 60)} minutes`;
  say(`${message} (about ${time} the first time)`);
}

export function fail(message: string): never {
  console.error(`\n${message}`);
  process.exit(1);
}

export function find(...names: string[]): string | undefined {
  return names.map((name) => which.sync(name, { nothrow: true })).find((path) => path !== null);
}

export function addToPath(directory: string): void {
  process.env.PATH = `${directory}${delimiter}${process.env.PATH}`;
}

type Environment = Record<string, string | undefined>;

/** Shows the command's output, and returns whether it succeeded. */
export function attempt(command: string, args: string[], env: Environment = {}): Promise<boolean> {
  const child = spawn(command, args, { cwd: root, stdio: ["ignore", 2, 2], env: { ...process.env, ...env } });
  return new Promise((resolve) => child.on("error", () => resolve(false)).on("exit", (code) => resolve(code === 0)));
}

export async function run(command: string, args: string[], env: Environment = {}): Promise<void> {
  if (!(await attempt(command, args, env))) fail(`Failed: ${command} ${args.join(" ")}`);
}

/** Runs an npm package's script through Node, which needs no shell on any platform. */
export function runPackage(script: string, args: string[], env: Environment = {}): Promise<void> {
  return run(process.execPath, [join(root, "node_modules", script), ...args], env);
}

/** What the command printed, or undefined if it failed. */
export function output(command: string, args: string[]): string | undefined {
  const result = spawnSync(command, args, { cwd: root, encoding: "utf8", maxBuffer: Number.POSITIVE_INFINITY });
  return result.status === 0 ? result.stdout.trim() : undefined;
}
