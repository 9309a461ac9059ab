// The native module prepares the component on another thread as soon as it is loaded, so that comes first.
import { load } from "./native.js";

try {
  load();
} catch {
  // The first call tries again, and is the one to fail.
}
