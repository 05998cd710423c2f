import {chmodSync, existsSync, readFileSync} from 'node:fs';
import {createRequire} from 'node:module';
import path from 'node:path';
import {scratch} from './folders.js';
import {jsonLines} from './vectors.js';

const sqlite = createRequire(import.meta.url).resolve('better-sqlite3');

const program = script => `#!${process.execPath}
const {appendFileSync, existsSync} = require('node:fs');
const script = ${JSON.stringify(script)};
const words = process.argv.slice(2);
appendFileSync(__filename + '.log', JSON.stringify({words, env: process.env}) + '\\n');
const step = words[0] === '--version' ? script.onVersion : script.onCall;
const waiting = setInterval(() => {
	if (step.waitsFor && !existsSync(step.waitsFor)) return;
	clearInterval(waiting);
	const {key} = words[4]?.startsWith('{') ? JSON.parse(words[4]) : {};
	if (step.sharedSql) new (require(${JSON.stringify(sqlite)}))(script.shared).exec(step.sharedSql).close();
	if (step.sql) new (require(${JSON.stringify(sqlite)}))(script.database).exec(step.sql.replaceAll('$KEY', key)).close();
	console.log(typeof step.reply === 'string' ? step.reply : JSON.stringify(step.reply ?? {ok: true}));
	process.exitCode = step.exitCode ?? 0;
}, 5);
`;

/** An `openclaw` that records how it was called, and then does as the test says: runs some SQL, waits, or fails. */
export function standIn({mainPath, sharedPath} = {}, {release = '2026.9.6', onVersion = {}, ...onCall} = {}) {
	const script = {
		database: mainPath,
		shared: sharedPath,
		onCall,
		onVersion: {reply: `OpenClaw ${release} (abc1234)`, ...onVersion},
	};
	const folder = scratch({openclaw: program(script)});
	const file = path.join(folder, 'openclaw');
	chmodSync(file, 0o755);
	const log = () => (existsSync(`${file}.log`) ? jsonLines(readFileSync(`${file}.log`, 'utf8')) : []);
	return {file, env: {PATH: folder}, changingCalls: () => log().filter(call => call.words[0] !== '--version')};
}

export const setField = (name, value, key) =>
	`UPDATE session_nodes SET entry_json = json_set(entry_json, '$.${name}', ${value})${key ? ` WHERE session_key = '${key}'` : ''};`;
