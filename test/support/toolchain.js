import {execFileSync} from 'node:child_process';
import {existsSync, mkdirSync, readdirSync, rmSync, writeFileSync} from 'node:fs';
import {homedir} from 'node:os';
import path from 'node:path';
import {fileURLToPath} from 'node:url';

export const projectDir = fileURLToPath(new URL('../..', import.meta.url));
export const cacheDir = process.env.CLAWLOUPE_CACHE ?? path.join(homedir(), '.cache', 'clawloupe');

export const withNode = (node, env = process.env) => ({
	...env,
	PATH: `${path.dirname(node)}${path.delimiter}${env.PATH}`,
});

/** A Node of that major version: this one if it fits, else conda-forge's, kept in the cache. */
export function nodeOf(major) {
	if (Number.parseInt(process.versions.node, 10) === major) return process.execPath;
	const prefix = path.join(cacheDir, `node${major}`);
	const node = path.join(prefix, 'bin', 'node');
	if (!existsSync(node))
		execFileSync('micromamba', ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', `nodejs=${major}`], {
			stdio: 'inherit',
		});
	return node;
}

export function npm(node, cwd, ...words) {
	// Under `npm run`, these would carry the outer npm's project and Node into the inner one.
	const env = Object.fromEntries(
		Object.entries(process.env).filter(
			([name]) =>
				!/^npm_(package|lifecycle|node|exec|config_(local_prefix|prefix|global_prefix|user_agent|node_gyp|allow_scripts))/.test(
					name,
				),
		),
	);
	return execFileSync('npm', [...words, '--no-audit', '--no-fund', '--loglevel=error'], {
		cwd,
		env: withNode(node, env),
		encoding: 'utf8',
	});
}

export function emptyProject(folder) {
	rmSync(folder, {recursive: true, force: true});
	mkdirSync(folder, {recursive: true});
	writeFileSync(path.join(folder, 'package.json'), '{"private": true}');
	return folder;
}

/** Installs a release of OpenClaw into the cache, and gives the folder of its package. */
export function openclawPackage(release) {
	const folder = path.join(cacheDir, `openclaw-${release}`);
	const installed = path.join(folder, 'node_modules', 'openclaw');
	if (!existsSync(path.join(installed, 'openclaw.mjs')))
		npm(nodeOf(24), emptyProject(folder), 'install', '--ignore-scripts', `openclaw@${release}`);
	return installed;
}

/** Packs the checkout, which builds it, and gives the tarball. */
export function pack(folder) {
	npm(process.execPath, projectDir, 'pack', '--pack-destination', emptyProject(folder));
	return path.join(
		folder,
		readdirSync(folder).find(name => name.endsWith('.tgz')),
	);
}
