import {execFileSync} from 'node:child_process';
import {chmodSync, existsSync, mkdirSync, mkdtempSync, realpathSync, writeFileSync} from 'node:fs';
import {networkInterfaces, tmpdir} from 'node:os';
import path from 'node:path';
import {writeFiles} from '../../support/folders.js';
import {nodeOf, openclawPackage} from '../../support/toolchain.js';
import {startingConfig} from './config.js';
import {release} from './release.js';

const quoted = word => `'${word.replaceAll("'", String.raw`'\''`)}'`;

/** The package's own scripts tidy up under HOME, so they are run here and not by `npm install`. */
function finishPackage(node, packageDir, env) {
	const marker = path.join(packageDir, '..', '.clawloupe-scripts-ran');
	if (existsSync(marker)) return;
	for (const script of ['preinstall-package-manager-warning', 'postinstall-bundled-plugins']) {
		execFileSync(node, [`scripts/${script}.mjs`], {
			cwd: packageDir,
			env: {...env, PATH: `${path.dirname(node)}:${env.PATH}`},
		});
	}
	writeFileSync(marker, '');
}

/** A scratch home with a config, and an environment whose `openclaw` is the release under test. */
export function install() {
	if (Object.keys(networkInterfaces()).some(name => name !== 'lo'))
		throw new Error('There is a network besides loopback, so OpenClaw was not started.');

	const node = nodeOf(24);
	const packageDir = openclawPackage(release);
	const root = realpathSync(mkdtempSync(path.join(tmpdir(), 'clawloupe-gateway-')));
	const env = {
		PATH: `${root}/bin:/usr/bin:/bin`,
		HOME: `${root}/home`,
		TMPDIR: `${root}/tmp`,
		TZ: 'UTC',
		OPENCLAW_DISABLE_BONJOUR: '1',
		OPENCLAW_NO_AUTO_UPDATE: '1',
	};
	writeFiles(root, {
		'home/.openclaw/openclaw.json': startingConfig(`${root}/openclaw.log`),
		'bin/openclaw': `#!/bin/sh\nexec ${quoted(node)} ${quoted(`${packageDir}/openclaw.mjs`)} "$@"\n`,
	});
	chmodSync(`${root}/bin/openclaw`, 0o755);
	mkdirSync(env.TMPDIR);
	finishPackage(node, packageDir, env);
	return {root, env, packageDir, stateDir: `${env.HOME}/.openclaw`};
}
