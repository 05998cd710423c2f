import {execFileSync} from 'node:child_process';
import {existsSync, readFileSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {cacheDir, emptyProject, nodeOf, npm, withNode} from '../../support/toolchain.js';

export const pluginRelease = '2026.9.6';

const packages = ['slack', 'signal'].map(name => `@openclaw/${name}@${pluginRelease}`);
const folder = path.join(cacheDir, `plugins-${pluginRelease}`);
const npmCache = path.join(folder, 'npm-cache');
// npm files its cache by registry, so the offline install must name the same one.
const registryFile = path.join(folder, 'registry');

/** Fills an npm cache with the plugins. This needs the network. */
export function fetchPlugins() {
	if (existsSync(registryFile)) return;
	emptyProject(folder);
	const run = (...words) => npm(nodeOf(24), folder, ...words, '--cache', npmCache);
	// Their one peer is OpenClaw, which the installer links.
	run('install', '--ignore-scripts', '--legacy-peer-deps', ...packages);
	for (const name of packages) run('view', name, 'version');
	writeFileSync(registryFile, run('config', 'get', 'registry').trim());
}

/** Installs them from that cache with OpenClaw's own command, since it starts no channel from a plain folder. */
export function installPlugins({root, env}) {
	const offline = {
		...withNode(nodeOf(24), env),
		npm_config_cache: npmCache,
		npm_config_offline: 'true',
		npm_config_registry: readFileSync(registryFile, 'utf8'),
	};
	for (const name of packages)
		execFileSync(`${root}/bin/openclaw`, ['plugins', 'install', name], {env: offline, cwd: root, stdio: 'pipe'});
}
