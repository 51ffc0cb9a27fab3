import { runBenchmark } from "../../../tests/bench/main.ts";

await runBenchmark(process.argv.slice(3));
