// Usage: npm run test:gateway -- [RELEASE] [VITEST FLAGS]
import {execFileSync, spawnSync} from 'node:child_process';
import path from 'node:path';
import {nodeOf, openclawPackage, projectDir} from '../support/toolchain.js';
import {fetchPlugins, pluginRelease} from './rig/plugin-packages.js';

const words = process.argv.slice(2);
const release = /^\d/.test(words[0] ?? '') ? words.shift() : '2026.9.6';

/** Runs a command where the only network is loopback. */
function isolated(command, options) {
	const namespaces = process.getuid?.() === 0 ? '-n' : '-rn';
	const script = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"';
	return spawnSync('unshare', [namespaces, 'sh', '-c', script, 'sh', ...command], {cwd: projectDir, ...options});
}

const trial = isolated(['true'], {encoding: 'utf8'});
if (trial.status !== 0) {
	console.error(
		`Cannot make a network namespace, so OpenClaw was not started: ${trial.error?.message ?? trial.stderr.trim()}`,
	);
	console.error('This suite needs Linux, unshare (util-linux), ip (iproute2), and root or user namespaces.');
	process.exit(2);
}

// These need the network, so they come before the isolation.
execFileSync(process.execPath, ['scripts/build.js'], {cwd: projectDir, stdio: 'inherit'});
nodeOf(24);
openclawPackage(release);
if (release === pluginRelease) fetchPlugins();

const vitest = path.join(projectDir, 'node_modules', 'vitest', 'vitest.mjs');
const {status} = isolated([process.execPath, vitest, 'run', '--project', 'gateway', ...words], {
	stdio: 'inherit',
	env: {...process.env, CLAWLOUPE_TEST_RELEASE: release},
});
process.exit(status ?? 1);
