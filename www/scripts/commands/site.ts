import { buildPackage } from "../bundle.ts";
import { say } from "../shell.ts";
import { buildSite } from "../site.ts";

await buildPackage();
await buildSite();
say("The static site is in site/");
