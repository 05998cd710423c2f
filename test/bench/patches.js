import path from 'node:path';
import {speedUps} from '../../scripts/bundle.js';
import {median, openLoaded, p95, repeat, timeFirstFrame, timeKeys, timeProcess, times} from './measure.js';
import {env, folder, installBuild} from './setup.js';
import {makeStores} from './stores.js';

const {large} = makeStores(path.join(folder, 'stores'));
const args = ['--state-dir', large];
const builds = [
	['As released', speedUps],
	...speedUps.map(left => [`Without \`${left}\``, speedUps.filter(name => name !== left)]),
	['With none', []],
];

const commands = await repeat(builds.length, index => installBuild(`variant${index}`, builds[index][1]));
const samples = builds.map(() => ({key: [], firstFrame: [], sessions: []}));
// Taking turns keeps a slow moment of the machine from falling on one build.
for (let round = 0; round < 30; round++) {
	for (const [index, command] of commands.entries()) {
		samples[index].sessions.push(timeProcess([...command, 'sessions', '--json', ...args], env));
		samples[index].firstFrame.push(await timeFirstFrame(args, command));
		if (round % 5 > 0) continue;
		const {terminal} = await openLoaded(args, command, {columns: 200, rows: 50});
		samples[index].key.push(...(await timeKeys(terminal, times(100, 'j'))));
		await terminal.close();
	}
}

console.log('| Build | Key, median | Key, p95 | First frame | `sessions --json` |\n| --- | --- | --- | --- | --- |');
for (const [index, {key, firstFrame, sessions}] of samples.entries()) {
	const figures = [
		median(key).toFixed(1),
		p95(key).toFixed(1),
		median(firstFrame).toFixed(0),
		median(sessions).toFixed(0),
	];
	console.log(`| ${builds[index][0]} | ${figures.join(' ms | ')} ms |`);
}
