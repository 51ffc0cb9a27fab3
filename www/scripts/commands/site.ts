import { buildPackage } from "../bundle.ts";
import { chosenProfile } from "../profile.ts";
import { say } from "../shell.ts";
import { buildSite } from "../site.ts";

await buildPackage(chosenProfile("release"));
await buildSite();
say("The static site is in site/");
