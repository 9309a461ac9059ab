// Takes a proper-lockfile lock with its default settings, trying every 10 ms, and holds it until killed.
import { setTimeout as sleep } from "node:timers/promises";
import lockfile from "proper-lockfile";

console.log("trying");
for (;;) {
  try {
    await lockfile.lock(process.argv[2]);
    break;
  } catch (error) {
    if (error.code !== "ELOCKED") throw error;
    await sleep(10);
  }
}
console.log("locked");
process.stdin.resume();
