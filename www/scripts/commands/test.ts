// Runs every check but the slow one, or those named: npm test -- lint rust
import { buildPackage } from "../bundle.ts";
import { CHECKS } from "../checks.ts";
import { chosenProfile } from "../profile.ts";
import { fail, say } from "../shell.ts";
import { buildSite } from "../site.ts";

const named = process.argv.slice(3);
const checks = (named.length > 0 ? named : Object.keys(CHECKS).filter((name) => name !== "slow")).map(
  (name) => CHECKS[name] ?? fail(`Choose from: ${Object.keys(CHECKS).join(", ")}`),
);
await buildPackage(chosenProfile("release"));
await buildSite();
for (const [description, check] of checks) {
  say(description);
  await check();
}
say("All checks passed");
