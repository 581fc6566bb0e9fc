// Holds one run of the suite against not-applicable.txt. The suite's own exit code leaves out the tasks.
// Usage: node judge.mjs VERSION RESULTS-DIRECTORY EXPECTED-NUMBER-OF-SCENARIOS
import fs from 'node:fs';

const [version, directory, expected] = process.argv.slice(2);
const excused = new Set(
  fs.readFileSync(new URL('not-applicable.txt', import.meta.url), 'utf8').split('\n')
    .filter(line => line.startsWith(`${version} `)).map(line => line.split(' ')[1]));
const used = new Set();
const problems = [];
const counts = { 'pass whole': 0, 'pass in part': 0, 'do not apply': 0, 'were skipped by the suite': 0 };

const runs = fs.readdirSync(directory);
for (const run of runs) {
  const scenario = run.replace(/^server-|-\d{4}-\d\d-\d\dT.*/g, '');
  const checks = JSON.parse(fs.readFileSync(`${directory}/${run}/checks.json`));
  const failed = checks.filter(check => ['FAILURE', 'WARNING'].includes(check.status));
  for (const check of failed) {
    const entry = [scenario, `${scenario}:${check.id}`].find(name => excused.has(name));
    if (entry) used.add(entry);
    else problems.push(`${scenario}:${check.id}: ${check.errorMessage}`);
  }
  const ran = checks.some(check => check.status === 'SUCCESS');
  counts[excused.has(scenario) ? 'do not apply' : failed.length ? 'pass in part' : ran ? 'pass whole' : 'were skipped by the suite']++;
}
problems.push(...[...excused].filter(entry => !used.has(entry)).map(entry => `${entry} is listed, but did not fail`));
if (runs.length !== Number(expected)) problems.push(`${runs.length} scenarios ran, and not ${expected}`);

console.log(`${version}: ${Object.entries(counts).map(([what, count]) => `${count} ${what}`).join(', ')}`);
problems.forEach(problem => console.error(`FAILED ${problem}`));
process.exitCode = problems.length ? 1 : 0;
