// Draws the table under "Beside the peers" as bars, so that each figure is written in one place.
//
//   node tests/benchmarks/chart.mjs docs/performance.md > docs/performance.svg
//
// A row is | work | Tenure's figure | floor | peers |. The last two hold "-", or "name: figure" parts joined by ";".
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const HEADING = "## Beside the peers";
const COLUMNS = ["Work", "Tenure", "Floor", "Peers"];
const MICROSECONDS = { µs: 1, ms: 1e3, s: 1e6 };
const FIGURE = /^(\d{1,3}(?:,\d{3})+|\d+)(\.\d+)?(?: (µs|ms|s)|\/s)$/;
const [WIDTH, MARGIN, NAME_WIDTH, VALUE_WIDTH, LINE, BAR] = [680, 16, 150, 72, 24, 16];

function table(markdown) {
  const section = markdown.split(/^(?=#+ )/m).find((part) => part.split("\n")[0].trim() === HEADING);
  const lines = section?.match(/(?:^\|.*\n?)+/m)?.[0].trim().split("\n") ?? [];
  const [header, , ...rows] = lines.map((line) => line.split("|").slice(1, -1).map((cell) => cell.replaceAll("`", "").trim()));
  assert.ok(rows.length > 0, `there is no table under "${HEADING}"`);
  assert.deepEqual(header.slice(0, COLUMNS.length), COLUMNS, `the table must start with the columns ${COLUMNS.join(", ")}`);
  return rows;
}

function bar(role, name, text) {
  const [, whole, fraction = "", unit] = FIGURE.exec(text) ?? assert.fail(`"${text}" is not like "950 µs", "4.6 ms", "2 s" or "5,100/s"`);
  return { role, name, text, isRate: !unit, size: Number(whole.replaceAll(",", "") + fraction) * (MICROSECONDS[unit] ?? 1) };
}

function namedBars(role, cell) {
  return (cell === "-" ? [] : cell.split(";")).map((part) => {
    const [, name, text] = /^(.+): (.+)$/.exec(part.trim()) ?? assert.fail(`"${part}" is not like "name: figure"`);
    return bar(role, name, text);
  });
}

function panel([work, tenure, floor, peers]) {
  assert.ok(peers, `"${work}" lacks a cell`);
  const bars = [...namedBars("floor", floor), bar("tenure", "Tenure", tenure), ...namedBars("peer", peers)];
  assert.ok(bars.every(({ isRate }) => isRate === bars[0].isRate), `"${work}" mixes times and rates`);
  assert.ok(bars.some(({ size }) => size > 0), `"${work}" has no figure above zero`);
  return { work, bars, better: `${bars[0].isRate ? "higher" : "lower"} is better` };
}

const escape = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const label = (x, top, text, classes) => `<text x="${x}" y="${top + 13}" class="${classes}">${escape(text)}</text>`;
const describe = ({ work, bars, better }) => `${work} (${better}): ${bars.map(({ name, text }) => `${name} ${text}`).join(", ")}.`;

function draw(panels) {
  const left = MARGIN + NAME_WIDTH;
  const shapes = [];
  let top = MARGIN;
  for (const { work, bars, better } of panels) {
    shapes.push(label(MARGIN, top, work, "strong"), label(WIDTH - MARGIN, top, better, "end faint"));
    const scale = (WIDTH - MARGIN - VALUE_WIDTH - left) / Math.max(...bars.map(({ size }) => size));
    for (const { role, name, text, size } of bars) {
      top += LINE;
      const width = Math.max(1, Math.round(size * scale));
      shapes.push(
        label(left - 8, top, name, "end"),
        `<rect x="${left}" y="${top}" width="${width}" height="${BAR}" class="${role}"/>`,
        label(left + width + 6, top, text, role === "tenure" ? "strong" : "plain"),
      );
    }
    top += LINE + MARGIN;
  }
  shapes.push(label(MARGIN, top, "Each panel has its own linear scale, from zero. An outlined bar is the floor.", "faint"));
  const height = top + BAR + MARGIN;
  // The chart has its own background, because a page's theme can differ from the one that an image is told of.
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img" aria-labelledby="title desc">
<title id="title">Tenure beside its peers</title>
<desc id="desc">${escape(panels.map(describe).join(" "))}</desc>
<style>
svg { --page: #fff; --ink: #1f2328; --faint: #59636e; --tenure: #0969da; --peer: #818b98 }
@media (prefers-color-scheme: dark) { svg { --page: #0d1117; --ink: #e6edf3; --faint: #9198a1; --tenure: #4493f8; --peer: #656c76 } }
text { font: 13px system-ui, sans-serif; fill: var(--ink) }
.strong { font-weight: 600 } .end { text-anchor: end } .faint { fill: var(--faint) }
.page { fill: var(--page) } .tenure { fill: var(--tenure) } .peer { fill: var(--peer) } .floor { fill: none; stroke: var(--faint) }
</style>
<rect width="${WIDTH}" height="${height}" rx="6" class="page"/>
${shapes.join("\n")}
</svg>`;
}

try {
  assert.ok(process.argv.length === 3, "usage: chart.mjs DOCUMENT");
  console.log(draw(table(readFileSync(process.argv[2], "utf8")).map(panel)));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
