import { preview } from "vite";
import { buildPackage } from "../bundle.ts";
import { chosenProfile } from "../profile.ts";
import { say } from "../shell.ts";
import { buildSite, SITE_CONFIG } from "../site.ts";

const profile = chosenProfile("quick");
if (profile === "quick") say("Making a quick build. From nothing, that takes about 5 minutes on two cores");
await buildPackage(profile);
await buildSite();
const server = await preview({ ...SITE_CONFIG, preview: { port: Number(process.env.PORT ?? 5173) } });
console.log(`\nFellscape is running at ${server.resolvedUrls?.local[0]}`);
