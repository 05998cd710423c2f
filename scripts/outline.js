// Writes two files in source/config/outlines/: <release>.json, the keys and types that a release accepts in its config,
// and <release>.retired.json, what it does with keys that it no longer accepts.
// Usage: npm run outline -- 2026.9.6
import {readdirSync, writeFileSync} from 'node:fs';
import {fileURLToPath} from 'node:url';
import {runIsolated} from './release-code.js';

const [release] = process.argv.slice(2);
const folder = new URL('../source/config/outlines/', import.meta.url);
const ask = (script, version, input) =>
	JSON.parse(runIsolated(fileURLToPath(new URL(script, import.meta.url)), version, JSON.stringify(input)));

function write(name, record) {
	const lines = Object.entries(record).map(([key, value]) => `${JSON.stringify(key)}: ${JSON.stringify(value)}`);
	writeFileSync(new URL(name, folder), `{\n${lines.join(',\n')}\n}\n`);
}

const current = ask('schemas.js', release);
// These have checks of their own.
write(`${release}.json`, {...current.core, session: '?', bindings: '?'});

const older = readdirSync(folder)
	.flatMap(name => /^([\d.]+)\.json$/.exec(name)?.[1] ?? [])
	.filter(version => version.localeCompare(release, 'en', {numeric: true}) < 0)
	.map(version => ask('schemas.js', version));
write(`${release}.retired.json`, ask('retired-keys.js', release, {current, older}));
